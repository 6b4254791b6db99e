"""Finds the scenario programs and reads their directives. docs/testing.md describes these."""
import re
from dataclasses import dataclass
from pathlib import Path

PROGRAMS = Path(__file__).resolve().parent / "programs"
DIRECTIVE = re.compile(
    r"^ +(calls|unseen|declines|status|flags|libflags|env|needs|plt|each|variant|one_binding)"
    r": (.*?)(?: \*/)?$", re.M)

Directives = list[tuple[str, str]]


@dataclass
class Scenario:
    name: str
    source: Path
    directives: Directives
    arguments: list[str]

    def words(self, key: str) -> list[str]:
        return [word for name, text in self.directives if name == key for word in text.split()]


def scenarios_in(source: Path) -> list[Scenario]:
    """A variant has the directives above the first `variant:` line, and then its own."""
    common: Directives = []
    variants: dict[str, Directives] = {}
    current = common
    for key, text in DIRECTIVE.findall(source.read_text()):
        if key == "variant":
            current = variants[f".{text}"] = list(common)
        else:
            current.append((key, text))
    found = []
    for suffix, directives in (variants or {"": common}).items():
        whole = Scenario(f"{source.parent.name}/{source.stem}{suffix}", source, directives, [])
        found += [Scenario(f"{whole.name}.{word}", source, directives, [word])
                  for word in whole.words("each")] or [whole]
    return found


def all_scenarios() -> list[Scenario]:
    return [scenario for source in sorted(PROGRAMS.glob("*/*.c*")) if len(source.suffixes) == 1
            for scenario in scenarios_in(source)]
