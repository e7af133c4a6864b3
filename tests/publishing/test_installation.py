"""rankpress outside its checkout, and a site outside the machine that it was made on."""

import json
import os
import shutil
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest
from uv import find_uv_bin

from rankpress.content.installing import PACKAGE, package_files, public_origin
from tests.publishing.rehearsal import GitHub, commit_all, git, run
from tests.support import ROOT


def activate_new_environment(folder, monkeypatch):
    """It has our dependencies, as links, and no rankpress. Neither pip nor uv can fetch anything."""
    venv.create(folder, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": folder}))
    for path in Path(pytest.__file__).parent.parent.iterdir():
        if "rankpress" in path.name:
            continue
        if path.suffix == ".dist-info":  # uv follows no link to one
            shutil.copytree(path, packages / path.name)
        else:
            (packages / path.name).symlink_to(path)
    others = [each for each in os.get_exec_path() if not shutil.which("rankpress", path=each)]
    monkeypatch.setenv("PATH", os.pathsep.join([str(folder / "bin"), *others]))
    (folder / "bin/uv").symlink_to(find_uv_bin())
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("UV_OFFLINE", "1")
    monkeypatch.setenv("PIP_NO_COMPILE", "0")  # pip reads its negative options the other way round
    monkeypatch.delenv("PYTHONPATH", raising=False)
    return packages


def source_tree(folder):
    shutil.copytree(ROOT / "builder", folder / "builder", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore", ".gitattributes"):
        shutil.copy(ROOT / name, folder)
    return folder


def from_a_wheel(folder):
    run(source_tree(folder), sys.executable, "-m", "build", "--no-isolation")  # by way of the sdist
    return next(folder.glob("dist/*.whl"))


def from_git(folder):
    commit_all(source_tree(folder))
    return f"git+{folder.as_uri()}"


@pytest.mark.parametrize("source", [from_a_wheel, from_git])
def test_an_installed_rankpress_makes_a_site_that_builds(source, tmp_path, monkeypatch):
    requirement = source(tmp_path / "source")
    packages = activate_new_environment(tmp_path / "owner", monkeypatch)
    run(tmp_path, "python", "-m", "pip", "install", "--no-build-isolation", requirement)
    shutil.rmtree(tmp_path / "source")
    # Templates, assets, catalogues, ready rules and the starter's dotfiles are all among them.
    assert package_files(packages / "rankpress").keys() == package_files(PACKAGE).keys()

    run(tmp_path, "rankpress", "init", "new")
    assert "recorded build 1" in run(tmp_path / "new", "rankpress", "build")
    assert "Sample A" in (tmp_path / "new/site/sample/index.html").read_text(encoding="utf-8")
    for name, data in package_files(tmp_path / "new").items():
        assert str(tmp_path).encode() not in data, name
    with zipfile.ZipFile(next(tmp_path.glob("new/.github/*.whl"))) as wheel:
        assert {f"rankpress/{name}" for name in package_files(PACKAGE)} < set(wheel.namelist())
        assert not any(str(tmp_path).encode() in wheel.read(name) for name in wheel.namelist())


def test_the_workflow_installs_the_wheel_that_init_left(site, tmp_path_factory, monkeypatch):
    site.run("init", ".")
    github = GitHub(tmp_path_factory.mktemp("github"), private=False, installs=True)
    github.push(site.root)
    packages = activate_new_environment(tmp_path_factory.mktemp("runner"), monkeypatch)
    outcome = github.trigger("publish.yml")
    assert outcome.jobs == {"record": "success", "deploy": "success"}, outcome.log
    assert (packages / "rankpress/__init__.py").exists()
    assert (outcome.deployed / "sample/1/index.html").exists()


@pytest.mark.parametrize(
    ("url", "more", "origin"),
    [
        ("https://github.com/o/r.git", {}, "git+https://github.com/o/r.git@0a1b"),
        ("https://gitlab.com/o/r", {"subdirectory": "x"}, "git+https://gitlab.com/o/r@0a1b#subdirectory=x"),
        ("https://github.com/o/r?token=secret", {}, "git+https://github.com/o/r@0a1b"),
        ("https://me:secret@github.com/o/r", {}, None),
        ("https://${TOKEN}@github.com/o/r", {}, None),
        ("ssh://git@github.com/o/r", {}, None),
        ("https://git.example.org/o/r", {}, None),
        ("file:///home/me/rankpress", {}, None),
        ("https://github.com/o/r/archive/main.zip", {"vcs_info": {}}, None),
    ],
)
def test_only_a_public_git_url_is_taken_as_the_source(url, more, origin):
    recorded = {"url": url, "vcs_info": {"vcs": "git", "commit_id": "0a1b", "requested_revision": "main"}}
    assert public_origin(json.dumps(recorded | more)) == origin


def test_a_clone_with_autocrlf_verifies_and_records_nothing(site, tmp_path_factory, monkeypatch):
    site.run("init", ".")
    rule = {
        "checks": [{"type": "python", "function": "lines.py:two"}],
        "examples": [{"file": "two.txt", "score": 1}, {"output": "one", "score": 0}],
    }
    files = {
        "lines": rule,
        "lines.py": "def two(answer, test):\n    return answer == 'a\\nb'\n",
        "two.txt": "a\nb",
    }
    site.board(rules=files, runs={"m1": {"t": "a\nb"}}, rule="lines")
    site.write("content/boards/b/tests/tests.csv", 'id,prompt\nt,"Two\nlines"\n')
    site.write("content/boards/b/runs/more.csv", 'model,test,output\nm2,t,"a\nb"\n')
    site.record()
    commit_all(site.root)
    clone = tmp_path_factory.mktemp("clone")
    git(clone, "clone", "--config", "core.autocrlf=true", site.root, ".")
    assert b'"a\r\nb"' in (clone / "content/boards/b/runs/more.csv").read_bytes()

    monkeypatch.chdir(clone)
    assert site.run("verify").out.count("same scores") == 2
    assert site.record().out.count("nothing differs") == 2
    assert git(clone, "status", "--porcelain") == ""
