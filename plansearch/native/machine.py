"""From a program's text to machine code, through LLVM and a cache on disk.

A file of the cache is named by a digest of the text, which holds none of the data, and of the processor and the
compiler. So it is never stale. One that is damaged or cannot be written only costs the time to compile.
"""

import ctypes
import hashlib
import os
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import llvmlite.binding as llvm

from plansearch.engine.limits import budget

PYTHONS_FUNCTIONS = "PyObject_CallNoArgs", "PyObject_CallFunction", "PyFloat_AsDouble", "Py_DecRef", "PyErr_Clear"
CHECKSUM_BYTES = 32
_ENGINES: dict[str, Any] = {}  # by digest; each owns its machine code


def address_of(text: str) -> int:
    digest = hashlib.sha256(repr((text, llvmlite.__version__, _processor())).encode()).hexdigest()[:32]
    if digest not in _ENGINES:
        file = cache_folder() / f"{digest}.bin"
        if (code := _read(file)) is None:
            _write(file, code := _compiled(text))
        engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _machine())
        engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        engine.finalize_object()
        _ENGINES[digest] = engine
        budget.check()
    return int(_ENGINES[digest].get_function_address("entry"))


def cache_folder() -> Path:
    if chosen := os.environ.get("PLANSEARCH_CACHE_DIR"):
        return Path(chosen)
    home = os.path.expanduser("~")  # noqa: PTH111 (unlike pathlib, it does not raise where there is none)
    return Path(os.environ.get("XDG_CACHE_HOME") or f"{home}/.cache", "plansearch")


@cache
def _processor() -> tuple[str, str, str]:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    for name in PYTHONS_FUNCTIONS:
        llvm.add_symbol(name, ctypes.cast(getattr(ctypes.pythonapi, name), ctypes.c_void_p).value)
    features = ""
    with suppress(RuntimeError):  # some systems do not tell
        features = llvm.get_host_cpu_features().flatten()
    return llvm.get_process_triple(), llvm.get_host_cpu_name(), features


def _machine() -> Any:
    triple, name, features = _processor()
    return llvm.Target.from_triple(triple).create_target_machine(name, features, opt=2, jit=True)


def _compiled(text: str) -> bytes:
    module, machine = llvm.parse_assembly(text), _machine()
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    module.verify()
    options = llvm.create_pipeline_tuning_options(speed_level=2)
    options.loop_vectorization = options.loop_unrolling = False  # loops over states are short
    builder = llvm.create_pass_builder(machine, options)
    builder.getModulePassManager().run(module, builder)
    budget.check()
    return bytes(machine.emit_object(module))


def _checksum(file: Path, code: bytes) -> bytes:
    return hashlib.sha256(file.name.encode() + code).digest()


def _read(file: Path) -> bytes | None:
    try:
        content = file.read_bytes()
    except OSError:
        return None
    code = content[CHECKSUM_BYTES:]
    return code if content[:CHECKSUM_BYTES] == _checksum(file, code) else None


def _write(file: Path, code: bytes) -> None:
    with suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(_checksum(file, code) + code)
