"""Made-up tables in the layouts of registries, trial databases and R's datasets."""

import numpy as np
import pandas as pd
import pytest

from radiobook import datasets
from radiobook.errors import InputError

NAMES = ["a", "b", "c", "d", "e", "f"]
MONTHS = np.array([12.0, 40, 7, 55, 23, 31])
DEAD = np.array([1, 0, 1, 0, 1, 0])
DAYS = (MONTHS * 365.25 / 12).round()
START = pd.date_range("2015-01-13", periods=6, freq="40D")
END = (START + pd.to_timedelta(DAYS, "D")).strftime("%Y-%m-%d")
COLUMNS = {
    "M": MONTHS,
    "D": DAYS,
    "Y": (MONTHS / 12).round(3),
    "E": DEAD,
    "death": np.where(DEAD, DAYS, np.nan),
    "last": DAYS - 20 * DEAD,
    "start": START.strftime("%Y-%m-%d"),
    "earlier": (START - pd.Timedelta(200, "D")).strftime("%Y-%m-%d"),
    "end": END,
    "died": np.where(DEAD, END, ""),
    "t": [3, 17, 5, 20, 9, 14],
    "e": [1, 1, 1, 0, 0, 0],
    "n": [1, 2, 3, 4, 2, 1],
    "year": [2004, 2001, 2010, 2008, 2003, 2005],
}


def table(layout):
    """From "heading:cells|...". Cells are a key above, "dead/alive" codes, or values with ";"."""
    columns = {}
    for heading, _, cells in (column.partition(":") for column in layout.split("|")):
        if ";" in cells:
            columns[heading] = cells.split(";")
        else:
            columns[heading] = np.where(DEAD, *cells.split("/")) if "/" in cells else COLUMNS[cells]
    return pd.DataFrame(columns, NAMES)


@pytest.mark.parametrize(
    "layout",
    [
        "trt:n|time:D|status:E|karno:t|diagtime:t|prior:e",
        "futime:D|fustat:E|resid.ds:n|rx:n",
        "rtime:t|recur:e|os_time:D|death:E",
        "Survival months:M|Vital status recode (study cutoff used):Dead/Alive"
        "|Year of diagnosis:year"
        "|SEER cause-specific death classification:e|Months from diagnosis to treatment:t"
        "|Survival months flag:Complete dates/Complete dates|COD to site recode:Breast/Alive",
        "Overall Survival (Months):M|Overall Survival Status:Deceased/Living"
        "|Relapse Free Status (Months):t|Relapse Free Status:e|ER Status:e"
        "|Patient's Vital Status:Died of Disease/Living",
        "overall_survival_months:M|death_from_cancer:e|vital_status:Died of Other Causes/Living",
        "OS_MONTHS:M|OS_STATUS:1:DECEASED/0:LIVING|DSS_STATUS:e|DSS_MONTHS:t|DAYS_LAST_FOLLOWUP:t",
        "Survival.time:D|deadstatus.event:E|clinical.T.Stage:n|Overall.Stage:n",
        "overall_survival_in_days:D|event_overall_survival:E|recurrence_metastatic_free_survival_in_days:t"
        "|event_recurrence_metastatic_free_survival:e",
        "Length FU (years):Y|Status:Dead/Alive|Local:e|Regional:e|Distant:e",
        "Follow up duration (day):D|Alive or Dead:Dead/Alive|Smoking status:e",
        "t.os:D|e.os:E|t.dmfs:t|e.dmfs:e",
        "OS_days:D|OS_months:M|OS_years:Y|OS_event:E|vital_status:Dead/Alive",
        "Months from surgery to death or last follow-up:M|Died:Yes/No|Months from surgery to RT:t",
        "survival_time_in_months:M|vital_status:D/A|cause_of_death:lung/",
        "FU (months):M|Status at last follow-up:DOD;NED;DOC;AWD;DOD;NED",
        "OS (months):M|Outcome:Deceased/Alive|HPV status:e|Performance status:n",
        "os_months:M|os_status:E|time_point:n|treatment_duration_days:t|status:Tumor/Tumor",
        "months:M|dead:E|death_30d:e|5-year survival:e|lost_to_follow_up:e",
        "followup_months:M|death:E|recurrence:e|predicted_survival_months:t",
        "pfs_months:M|progression:E",
        "DFS (months):M|Recurrence:Yes/No",
        "time to relapse or last follow-up (months):M|relapse (1=True):E",
        "rfs_months:M|rfs_status:Relapsed;NED;Dead;NED;Relapsed;NED",
        "dss_months:M|dss_status:DOD;DOC;DOD;NED;DOD;AWD",
        "date_of_birth:earlier|date_of_diagnosis:start|date_of_death:died|date_last_seen:end",
        "dx_date:start|relapse_date:end|last_contact_date:end|vital_status:Dead/Alive",
        "rt_start_date:start|rt_end_date:start|Date of death or last follow-up:end|dead:E",
        "os_months:M|dead:E|diagnosis_date:start|surgery_date:earlier|death_date:died",
        "days_to_death.demographic:death|days_to_last_follow_up.diagnoses:last"
        "|vital_status.demographic:Dead/Alive|year_of_diagnosis.diagnoses:year",
        "death_days_to:death|last_contact_days_to:last|vital_status:Dead/Alive|birth_days_to:t",
        "days_to_death:D|vital_status:deceased/living|days_to_tumor_recurrence:t|recurrence_status:e",
        "days_to_death:death|followup_days:last|dead:E",
        "OS.time:D|OS:E|PFI.time:t|PFI:e",
        "OS:M|OS_censor (1=dead):E|PFS:t|PFS_event:e",
        "T:D|event:E",
        "surv_months:M|mortality:E|icu_days:t|hospital_stay_days:t",
        "time_months:M|Zustand:dead/alive",
        "survtime_days:D|vitalstatus:1: Dead/2: Alive",
        "donor_survival_time:D|donor_vital_status:deceased/alive|donor_relapse_interval:t",
    ],
)
def test_tables_that_leave_no_doubt(layout):
    frame = table(layout)
    for columns in (frame.columns, frame.columns[::-1]):
        read = datasets.clinical(frame[columns]).data
        np.testing.assert_allclose(read["time"], MONTHS, atol=0.03)
        np.testing.assert_array_equal(read["event"], DEAD)


@pytest.mark.parametrize(
    ("layout", "time", "event"),
    [
        ("inst:n|time:D|status:2/1|ph.ecog:n", None, "status=2"),
        ("time:D|status:2;0;2;1;2;0", None, "status=2"),
        ("months:M|dead:1/", None, "dead=1"),
        ("months:M|event:Death/None", None, "event=Death"),
        ("months:M|Status (2=dead, 3=alive):2/3", None, "Status (2=dead, 3=alive)=2"),
        ("months:M|disease_free:0/1", None, "disease_free=0"),
        ("OS_months:M|RFS_months:t|event:E", "OS_months", "event"),
        ("OS_months:M|death:E|event:e", None, "death"),
        ("time:D|death:E|relapse:e", None, "death"),
        ("time:t|followup_months:M|dead:E", "followup_months", None),
        ("pfs_months:M|pfs_event:E|dss_months:t|dss_event:e", "pfs_months", None),
        ("pfs_months:M|pfs_event:E|dead:e", None, "pfs_event"),
        ("os_from_diagnosis_months:t|os_from_rt_months:M|dead:E", "os_from_rt_months", None),
        ("dx_date:earlier|surgery_date:start|death_date:died|last_fu:end", "surgery_date", None),
        ("Beginn:start|Ende:end|tot:E", "Beginn,Ende", "tot"),
        ("time_to_rt_days:t|Monate (months):M|dead:E|x:t", "Monate (months)", None),
        ("days_to_death:death|gap_days:last|dead:E", "days_to_death,gap_days", None),
        ("os_months:M|vital_status:0/1|date_of_death:died", None, "vital_status=0"),
        ("os_months:M|status:0/1|age_at_death:71/", None, "status=0"),
        ("os_months:M|date_of_death:died", None, "date_of_death"),
        ("rtime:t|recur:e|dtime:D|death:E", "dtime", None),
    ],
)
def test_doubts_stop_and_an_option_settles_them(layout, time, event):
    with pytest.raises(InputError, match=r"time_column|event_column"):
        datasets.clinical(table(layout))
    read = datasets.clinical(table(layout), time_column=time, event_column=event).data
    np.testing.assert_allclose(read["time"], MONTHS, atol=0.03)
    np.testing.assert_array_equal(read["event"], DEAD)


def test_rows_of_one_patient_that_disagree_are_not_merged():
    frame = table("time:D|status:E|etype:1/2").set_axis(list("aabbcc"))
    with pytest.raises(InputError, match=r"'a' is a duplicate \(row 1 and row 2\).*'time'"):
        datasets.clinical(frame.rename_axis("id"))


def test_a_death_on_an_unknown_day_is_not_put_at_the_last_contact():
    frame = table("days_to_death:365;;213;;;|days_to_last_follow_up:last|vital_status:Dead/Alive")
    assert "e" not in datasets.clinical(frame).data.index


@pytest.mark.parametrize(
    ("layout", "heading"),
    [
        ("age:t|batch:n|Best response:CR/PD|response_date:end|time_to_response:t", "Best response"),
        ("passage:t|IC50:M|sex:F/M", "IC50"),
        ("label:E|age:t", "label"),
        ("stage:n|toxicity:+/-", "toxicity"),
        (
            "Surviving fraction 2 Gy:0.5/0.3|Surviving fraction 8 Gy:0.1/0.2",
            "Surviving fraction 2 Gy",
        ),
        ("tumour_size:t|regression:good/poor", None),
        ("response:E|SF2:0.5/0.3", None),
        ("group:A/B|AUC:M", None),
    ],
)
def test_the_response_is_known_or_asked_for(layout, heading):
    if heading:
        assert datasets.response(table(layout), sf2=False).headings["response"] == heading
    else:
        with pytest.raises(InputError, match=r"any of .*response_column"):
            datasets.response(table(layout), sf2=False)


DECOYS = """T N M time t months duration status event death dead censor outcome survival OS
time_to_RT_days treatment_time rt_duration_days followup_visits year_of_diagnosis relapse rfs_months
pfs_status dfs_time follow_up_months survival_months ER_status smoking_status adverse_event dose
family_death survival_score days_to_birth last_visit_days age weight group class label batch_id
response_time SF2_sd SF8 target_volume days_to_death cause_of_death""".split()  # noqa: SIM905


@pytest.mark.parametrize(
    ("layout", "reader"),
    [
        *[
            (layout, datasets.clinical)
            for layout in (
                "time:D|event:E",
                "followup_months:M|dead:E",
                "os_months:M|status:Dead/Alive",
                "OS.time:D|OS:E",
                "days_to_death:death|days_to_last_follow_up:last|vital_status:Dead/Alive",
                "diagnosis_date:start|death_date:died|last_contact:end",
            )
        ],
        ("SF2:0.5/0.3", datasets.response),
        ("pCR:yes/no", lambda frame: datasets.response(frame, sf2=False)),
    ],
)
def test_decoy_columns_change_nothing_or_stop_the_run(layout, reader):
    random, clean = np.random.default_rng(0), table(layout)
    truth = reader(clean).data.filter(["time", "event", "response"])
    read = 0
    for _ in range(40):
        frame = clean.copy()
        for heading in random.choice([h for h in DECOYS if h not in clean], 3, replace=False):
            frame[heading] = random.permutation(COLUMNS[random.choice(["t", "e", "n", "year"])])
        try:
            result = reader(frame[random.permutation(frame.columns)]).data
        except InputError:
            continue
        pd.testing.assert_frame_equal(result[truth.columns], truth, obj=str(list(frame)))
        read += 1
    assert read >= 15


def test_a_column_called_response_does_not_win_over_a_rival():
    frame = pd.DataFrame({"sample": list("abcd"), "response": [1, 0, 0, 1], "pCR": [1, 0, 1, 0]})
    with pytest.raises(InputError, match="response_column"):
        datasets.response(frame, sf2=False)
