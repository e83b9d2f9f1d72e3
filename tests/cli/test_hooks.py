"""The scripts behind action.yml and the pre-commit hook."""

from pathlib import Path

from support.art import blob, save
from support.tool import ROOT, WITH_TOOL, run


def action(status, **inputs):
    return run(ROOT / "packaging/hooks/action", status=status, env={**WITH_TOOL, **inputs}).stdout


def test_action_marks_the_file_and_fails_only_if_strict():
    for number in (1, 3):
        save(f"my art/a_{number}.png", blob(number))
    save("$(touch x)/b.png", blob(0))
    art = "my art\n$(touch x)\n"
    assert action(1, ART=art, STRICT="true").startswith("::error file=my art/a_3.png,title=frame-gap::")
    assert action(0, ART=art, STRICT="false").startswith("::warning ")
    assert action(0, ART=art, STRICT="true", OPTIONS="--allow frame-gap --sprite *") == ""
    assert not Path("x").exists()


def test_install_checks_nothing_and_leaves_an_installed_celmill_alone():
    assert run(ROOT / "packaging/hooks/check", "--install", env=WITH_TOOL).stdout == ""
