"""One flipped bit in what describes a file gives the right events, or an error that names the file."""

import re

import pytest
from input_files import FILE_OPEN_ERROR, np, pq, quiet_awkward, uproot, write

pytestmark = quiet_awkward

SKIP_BAD = "skipBadFiles=cms.untracked.bool(True), duplicateCheckMode=cms.untracked.string('noDuplicateCheck')"
SKIM = """
process.setName_("Skim")
process.out = cms.OutputModule("PoolOutputModule", fileName=cms.untracked.string({!r}))
process.end = cms.EndPath(process.out)
"""


def flipped_copies(path, positions, bits):
    names = []
    for position, bit in zip(positions, bits, strict=True):
        content = bytearray(path.read_bytes())
        content[position] ^= 1 << bit
        names.append(f"flip{position}.{bit}")
        path.with_name(names[-1]).write_bytes(content)
    return names


def refused(read):
    return set(re.findall(r"Cannot open the input file '(.*?)'", read.stderr))


def test_no_flip_in_the_header_of_a_tree_crashes_or_changes_the_number_of_events(read, tmp_path):
    path = write(tmp_path / "tree", "ttree", {"x": np.arange(3), "y": [[1.5], [], [2.5]]})
    with uproot.open({path: None}) as file:
        key = file.key("Events")
    assert not key.is_compressed
    positions = range(key.fSeekKey, key.fSeekKey + key.fNbytes)
    names = flipped_copies(path, positions, np.random.default_rng(1).integers(0, 8, len(positions)))

    events = read(names, source=SKIP_BAD)

    assert len(events) == 3 * (len(names) - len(refused(read)))
    assert "the header of its tree 'Events' is damaged" in read.stderr


def skim_of(read, tmp_path, name):
    ids = {"run": [7, 7], "luminosityBlock": [2, 2], "event": [1001, 1002], "x": [0.5, 1.5]}
    read([write(tmp_path / "flat", "parquet", ids)], after=SKIM.format(name))
    return tmp_path / name


def footer_of(path):
    content = path.read_bytes()
    return range(len(content) - 8 - int.from_bytes(content[-8:-4], "little"), len(content))


def test_every_flip_in_the_footer_of_an_event_file_is_noticed(read, tmp_path):
    path = skim_of(read, tmp_path, "skim.parquet")
    random, footer = np.random.default_rng(2), footer_of(path)
    positions = [*footer[:400], *random.choice(footer[400:-8], 50), *footer[-8:]]
    names = flipped_copies(path, positions, random.integers(0, 8, len(positions)))
    assert read([*names, path], source=SKIP_BAD) == [[[7, 2, 1001]], [[7, 2, 1002]]]
    assert refused(read) == set(names)


@pytest.mark.parametrize(
    ("word", "cause"),
    [(b"\x05event", "lack the field 'event'"), (b"septum.Septum", "its description is gone")],
)
def test_a_footer_without_a_checksum_is_checked_against_the_format(read, tmp_path, word, cause):
    path = skim_of(read, tmp_path, "skim.parquet")
    content, start = path.read_bytes(), footer_of(path).start
    path.write_bytes(content[: content.index(b"SeptumFooter")] + content[start:])
    assert len(read([path])) == pq.read_metadata(path).num_rows
    (name,) = flipped_copies(path, [path.read_bytes().index(word, footer_of(path).start) + 4], [4])
    error = read([name], expect=FILE_OPEN_ERROR)
    assert name in error and cause in error


def test_a_root_event_file_whose_description_has_lost_its_name_is_no_flat_file(read, tmp_path):
    path = skim_of(read, tmp_path, "skim.root")
    path.write_bytes(path.read_bytes().replace(b"RNTuple\x06Septum", b"RNTuple\x06Septul"))
    assert "its description is gone" in read([path], expect=FILE_OPEN_ERROR)
