"""What a column's heading says about its content."""

import re
from collections.abc import Collection, Mapping
from functools import lru_cache

SAMPLE_LABEL = re.compile(
    r"(bcr |tumou?r )?(sample|patient|subject|case|specimen|cell ?line|line|array|model"
    r"|participant)s?( ?(id|ids|name|identifier|barcode|code|no|number))?"
    r"|barcode|geo accession|(case )?submitter id"
)
GENE_LABEL = re.compile(
    r"(hugo |hgnc |official |approved |entrez |ensembl |ncbi |affy |external )?"
    r"(gene|symbol|probe|probe ?set|feature|transcript|entrez|ensembl|hugo|hgnc)s?"
    r"( ?(id|ids|name|symbol|identifier|stable id))?|id ref|hybridization ref"
)
# Headings of columns that describe a gene, though they may hold numbers.
GENE_ANNOTATION = re.compile(
    rf"({GENE_LABEL.pattern}|id|name|identifier|description|chr|chrom|chromosome( name)?|cytoband"
    r"|(gene |tx |chrom )?(start|end|stop)( position| bp)?|position|strand|locus( id)?|gi|pubmed"
    r"|(gene |transcript |effective |exon )?(length|width)|gc content|gweight|index|row"
    r"|unnamed \d+|base mean|ave expr|log ?2? ?(fc|fold change)|p ?val(ue)?|padj|adj p val|fdr"
    r"|(.* )?detection( p( ?val(ue)?)?)?|.* p ?val(ue)?"
    # The attributes of biomaRt, by their names in R and on the web.
    r"|entrezgene( id)?|ncbi gene formerly entrezgene id|(percentage )?gene gc content|band"
    r"|chromosome scaffold name|transcript count|(gene )?version|transcription start site( tss)?"
    r"|cds length|(ensembl )?(gene|transcript)( stable)? id version|transcript length .*"
    r"|(row |gene )?(mean|average|avg|median|sd|total)( (expr|expression|counts?|tpm|fpkm))?"
    r")( [a-h])?"  # CellMiner adds a footnote letter
)
# Headings of text columns, which may be empty in the first rows.
DESCRIPTIVE = re.compile(
    r"\b(description|title|name|symbol|alias|note|comment|type|refseq|go)e?s?\b"
)


@lru_cache(maxsize=1 << 16)
def words(heading: str) -> str:
    """A heading in lower-case words: "PatientAge(Years)" gives "patient age years"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})", " ", heading)
    return " ".join(re.findall(r"[^\W_]+", spaced.lower()))


@lru_cache(maxsize=1 << 16)
def is_label(heading: str) -> bool:
    """Whether this heads a column of names."""
    text = words(heading)
    return bool(SAMPLE_LABEL.fullmatch(text) or GENE_ANNOTATION.fullmatch(text))


def match_headings(patterns: Mapping[str, str], headings: Collection[str]) -> dict[str, str]:
    """For each field that has one, the last heading whose `words` are the field's pattern."""
    return {
        field: heading
        for field, pattern in patterns.items()
        for heading in headings
        if re.fullmatch(pattern, words(heading))
    }
