"""One immutable, validated class for each kind of model."""

from importlib import import_module

from gi_cli.models.base import Model

# Imported on demand, so that a command pays only for the kind that it meets.
KINDS = {
    "dfa": "dfa:Dfa",
    "factors": "factors:Factors",
    "factor-sets": "factor_sets:FactorSets",
    "pfa": "pfa:Pfa",
    "cfg": "cfg:Cfg",
    "mcfg": "mcfg:Mcfg",
    "cbfg": "cbfg:Cbfg",
    "dlg": "dlg:Dlg",
    "lattice": "lattice:Lattice",
    "classes": "classes:Classes",
    "classed": "classed:Classed",
}


def class_of(kind: str) -> type[Model]:
    module, name = KINDS[kind].split(":")
    cls: type[Model] = getattr(import_module(f"{__name__}.{module}"), name)
    return cls
