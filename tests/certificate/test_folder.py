"""Names as file names."""

from pathlib import PureWindowsPath

import pytest

from proofcheck.certificate.folder import file_name

HOSTILE = ["../up", "..", "/etc/x", "a\\b", "C:x", ".hidden", "<script>", "a\x1b[2J", "a\0", "con", "NUL.x", "%2E"]
HOSTILE += ["é" * 300, "é" * 301, "/" * 300]


@pytest.mark.parametrize("name", ["kl-half-4", "lemma_3.2", "théorème", "convex"])
def test_an_ordinary_name_is_kept(name):
    assert file_name(name) == f"{name}.json"


def test_every_name_gets_a_visible_file_of_its_own_inside_the_folder(tmp_path):
    for name in HOSTILE:
        (tmp_path / file_name(name)).touch()
    made = [path.name for path in tmp_path.iterdir()]
    assert len(made) == len(HOSTILE)
    assert all(name.isprintable() and name[0] != "." and PureWindowsPath(name).name == name for name in made)
    assert not {name.split(".")[0].lower() for name in made} & {"con", "nul"}
