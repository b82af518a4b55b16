"""What submit tells of the messages in its shards' logs."""

from septum._cluster.notices import summarise


def message(letter, category, text):
    return f"%MSG-{letter} {category}:  Fitter:fit  Run: 1 Event: 2\n{text}\n%MSG\n"


def logs_of(folder, *texts):
    logs = [folder / f"{number}.log" for number in range(len(texts))]
    for log, text in zip(logs, texts, strict=True):
        log.write_bytes(text.encode(errors="surrogateescape"))
    return logs


def test_each_kind_is_counted_over_all_shards_and_errors_come_first(tmp_path):
    logs = logs_of(
        tmp_path,
        message("i", "Fit", "fine") + message("s", "Fit", "loud"),
        "no line end" + message("w", "Fit", "one\n  two") + message("w", "Fit", "again"),
        message("w", "Fit", "later") + message("e", "ns::Fit", "bad \udcff"),
    )
    assert summarise(logs) == [
        f"1 error of ns::Fit, in {logs[2]}:\n  bad \ufffd",
        f"3 warnings of Fit, the first in {logs[1]}:\n  one\n    two",
    ]


def test_an_empty_or_removed_log_has_nothing_to_tell(tmp_path):
    assert summarise([*logs_of(tmp_path, ""), tmp_path / "removed.log"]) == []


def test_a_flood_is_cut_short(tmp_path):
    summary = summarise(logs_of(tmp_path, "".join(message("w", f"C{number}", "x" * 5000) for number in range(25))))
    assert [each.endswith(f":\n  {'x' * 1000}...") for each in summary] == [True] * 10 + [False]
    assert "15 more categories" in summary[-1]
