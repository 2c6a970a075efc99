"""Decide which sample names, written in different ways, mean the same sample."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

from radiobook.errors import InputError
from radiobook.wording import listing

# CellMiner's "BR:MCF7", also as R rewrites it.
TISSUE_PREFIX = re.compile(
    r"(?i:(BR|CNS|CO|LE|ME|LC|OV|PR|RE)):|(BR|CNS|CO|LE|ME|LC|OV|PR|RE)[._](?=[A-Z]|786)"
)
TCGA_BARCODE = re.compile(r"(?i)(TCGA[-._]\w\w[-._]\w{4})(?:[-._](\d\d)[A-Z]?(?:[-._].*)?)?")
FILE_ENDING = re.compile(
    r"(?i)\.(cel|idat|bam|sam|cram|fastq|fq|txt|tsv|csv|tab|sf|results|counts?|out|h5)"
    r"(\.(gz|bz2|xz|zst))?$"
)
# What aligners and counters add to a sample's name. STAR adds its own without a separator.
PIPELINE_STEPS = re.compile(
    r"(?:(?:^|[._-])(?i:aligned|sorted(?:ByCoord)?|sort|out|(?:mark|rm|de)dups?|trimmed|bam"
    r"|star|hisat2?|salmon|kallisto|rsem|htseq|featureCounts|quant|abundance|genes?|isoforms"
    r"|(?:raw|read)?counts?|accepted_hits|rna_seq|augmented|ReadsPerGene|fpkm(?:-uq)?|tpm)"
    r"|Aligned|ReadsPerGene|\.toTranscriptome|(?:_S\d+)?(?:_L00\d)?_R[12]_001)+$"
)
NCI60_SYNONYMS = {
    "a549atcc": "a549",
    "hl60tb": "hl60",
    "mdamb231atcc": "mdamb231",
    "786o": "786-0",
    "7860": "786-0",
    "nihovcar3": "ovcar3",
    "u251mg": "u251",
}


def sample_key(name: str) -> str:
    """A name without its case, punctuation, tissue prefix, or the X that R puts before a digit.

    Punctuation that tells samples apart stays: a break between digits (P1-11, P11-1), and signs
    (CD4+, CD4-).
    """
    # macOS writes an accent as a character of its own.
    name = unicodedata.normalize("NFKC", name).strip()
    if prefix := TISSUE_PREFIX.match(name):
        name = name[prefix.end() :]
    text = re.sub(r"^X(?=\d)", "", name).casefold()
    text = re.sub(r"(?<=\d)[\W_]+(?=\d)|^-|-$|-(?=[ _])|(?<=[ _])-", "\0", text)
    key = re.sub(r"[^\w+\0]|_", "", text).replace("\0", "-")
    return NCI60_SYNONYMS.get(key, key) or name


def name_of_file(path: str) -> str:
    """The sample that a pipeline's file is about: "S1" for "/bam/S1.sorted.bam" or "S1/quant.sf".

    A name that has no known file ending, such as "A549/ATCC", is returned as it is.
    """
    parts = re.split(r"[/\\]", path)
    if not FILE_ENDING.search(parts[-1]):
        return path
    stem = PIPELINE_STEPS.sub("", FILE_ENDING.sub("", parts[-1]))
    folders = [part for part in parts[:-1] if part.strip(".")]
    # A folder such as "salmon" is named for the step, and the one above it for the sample.
    folders = [part for part in folders if PIPELINE_STEPS.sub("", part)] or folders
    return stem or (folders[-1] if folders else parts[-1].split(".")[0])


def tissue_of(name: str) -> str:
    """The tissue that a name's prefix gives, or ""."""
    prefix = TISSUE_PREFIX.match(name)
    return prefix[0][:-1].upper() if prefix else ""


def tcga_patient(name: str) -> str | None:
    """The patient's part of a TCGA barcode."""
    barcode = TCGA_BARCODE.fullmatch(name_of_file(name))
    return re.sub(r"[._]", "-", barcode[1].upper()) if barcode else None


def is_normal_tissue(name: str) -> bool:
    """Whether this is a TCGA barcode of normal tissue (types 10 to 19) or a control (20 to 29)."""
    barcode = TCGA_BARCODE.fullmatch(name_of_file(name))
    return bool(barcode and "10" <= (barcode[2] or "") <= "29")


def match_names(left: Sequence[str], right: Sequence[str]) -> dict[str, str]:
    """Pair names one to one, by ever looser rules. A name with two candidates gets neither."""
    rules: tuple[Callable[[str], str], ...] = (str, str.casefold, sample_key, _bare_key)
    pairs: dict[str, str] = {}
    for rule in rules:
        ours, theirs, taken = _by_key(left, rule), _by_key(right, rule), set(pairs.values())
        for key in ours.keys() & theirs.keys():
            mine = [name for name in ours[key] if name not in pairs]
            yours = [name for name in theirs[key] if name not in taken]
            if len(mine) == len(yours) == 1 and len({*map(tissue_of, mine + yours)} - {""}) < 2:
                pairs[mine[0]] = yours[0]
    return pairs | _match_tcga(left, right, pairs)


def check_unique(source: str, names: Sequence[str], places: Sequence[str]) -> None:
    """Refuse blank or repeated sample names. `places` says where each one stands."""
    counts = Counter(names)
    for name, place in zip(names, places, strict=True):
        if not name:
            raise InputError(f"{source}, {place}: the sample has no name. Name it, or remove it.")
        if counts[name] > 1:
            where = [at for other, at in zip(names, places, strict=True) if other == name]
            raise InputError(
                f"{source}: the sample name {listing([name])} is a duplicate ({where[0]} and "
                f"{where[1]}). Give each sample its own name, or average replicates first."
            )


def _bare_key(name: str) -> str:
    # A spreadsheet turns 001 into 1, pandas turns it into 1.0, and pipelines name samples by file.
    key = sample_key(re.sub(r"(?<=\d)\.0$", "", name_of_file(name)))
    return key.lstrip("0") if key.isdigit() else key


def _by_key(names: Iterable[str], rule: Callable[[str], str]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for name in names:
        groups[rule(name)].append(name)
    return groups


def _match_tcga(left: Sequence[str], right: Sequence[str], known: dict[str, str]) -> dict[str, str]:
    """Pair aliquots of one sample, and a patient with their first tumour sample.

    Sample types 01 to 09 are tumours, 01 the primary; normal tissue never stands for a patient.
    """

    def by_patient(names: Iterable[str]) -> dict[str, list[tuple[str, str]]]:
        patients = defaultdict(list)
        for name in sorted(names):
            if barcode := TCGA_BARCODE.fullmatch(name_of_file(name)):
                patients[sample_key(barcode[1])].append((barcode[2] or "", name))
        return patients

    pairs, taken = {}, set(known.values())
    theirs = by_patient(name for name in right if name not in taken)
    for patient, ours in by_patient(name for name in left if name not in known).items():
        for kind, name in sorted(ours):
            for other_kind, other in sorted(theirs[patient]):
                fits = kind == other_kind or ("" in (kind, other_kind) and kind + other_kind < "10")
                if fits and other not in taken:
                    pairs[name] = other
                    taken.add(other)
                    break
    return pairs
