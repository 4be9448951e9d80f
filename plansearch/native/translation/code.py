"""Writing one function in LLVM's language. All that it computes are words of 64 bits."""

import operator
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NoReturn

from plansearch.native import header
from plansearch.native.faults import Fault
from plansearch.native.objects import wrapped

Word = int | str  # a constant, or the name of a register
Block = list[str]  # its name, and its instructions
FUEL = 1 << 14  # turns of loops between two looks at the limits
FOLDED: dict[str, Callable[[int, int], int]] = {
    **{"add": operator.add, "sub": operator.sub, "mul": operator.mul},
    **{"and": operator.and_, "or": operator.or_, "xor": operator.xor},
    **{"eq": operator.eq, "ne": operator.ne, "slt": operator.lt, "sle": operator.le},
    **{"sgt": operator.gt, "sge": operator.ge, "ult": lambda a, b: a % 2**64 < b % 2**64},
}
DECLARATIONS = """
declare ptr @PyObject_CallNoArgs(ptr)
declare ptr @PyObject_CallFunction(ptr, ptr, ...)
declare double @PyFloat_AsDouble(ptr)
declare void @Py_DecRef(ptr)
declare void @PyErr_Clear()
declare double @pow(double, double) nobuiltin
declare double @llvm.sqrt.f64(double)
declare double @llvm.floor.f64(double)
declare double @llvm.ceil.f64(double)
declare double @llvm.trunc.f64(double)
declare double @llvm.rint.f64(double)
declare i64 @llvm.ctpop.i64(i64)
declare i64 @llvm.ctlz.i64(i64, i1)
declare {i64, i1} @llvm.sadd.with.overflow.i64(i64, i64)
declare {i64, i1} @llvm.ssub.with.overflow.i64(i64, i64)
declare {i64, i1} @llvm.smul.with.overflow.i64(i64, i64)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
@doubles = private constant [9 x i8] c"dddddddd\\00"
define internal i1 @call_python(i64 %address) noinline cold {
  %function = inttoptr i64 %address to ptr
  %answer = call ptr @PyObject_CallNoArgs(ptr %function)
  call void @Py_DecRef(ptr %answer)
  %raised = icmp eq ptr %answer, null
  ret i1 %raised
}
!0 = !{}
!1 = !{!"branch_weights", i32 1, i32 4000}
"""


class Unreachable(Exception):
    """No path leads to where the code would go on."""


class Code:
    """The function takes the addresses of a block and of a state. It returns a double; NaN after a fault."""

    def __init__(self) -> None:
        self._blocks: list[Block] = []
        self._count = 0
        self._conditions: dict[str, str] = {}  # by word: the bit that it was made from
        self._pointers: dict[Word, str] = {}  # by address: the pointer that it was made from
        self._exits: dict[tuple[Fault, int], Block] = {}
        self._entry = self.new_block()
        self._first = self.block = self.new_block()
        self.top, self._fuel = self.variable(self.header(header.ARENA)), self.variable(FUEL)

    def site_number(self) -> int:
        raise NotImplementedError

    def text(self) -> str:
        self._entry.append(f"br label %{self._first[0]}")
        blocks = (
            f"{name}:\n" + "\n".join([*lines, "unreachable"][: len(lines) + _is_open(lines)])
            for name, *lines in self._blocks
        )
        return "define double @entry(i64 %block, i64 %state) nounwind {\n" + "\n".join(blocks) + "\n}" + DECLARATIONS

    def new_block(self) -> Block:
        self._blocks.append([f"b{len(self._blocks)}"])
        return self._blocks[-1]

    def name(self) -> str:
        self._count += 1
        return f"%v{self._count}"

    def emit(self, instruction: str) -> str:
        self.block.append(f"{(name := self.name())} = {instruction}")
        return name

    def compute(self, operation: str, left: Word, right: Word) -> Word:
        """It wraps around."""
        if isinstance(left, int) and isinstance(right, int) and operation in FOLDED:
            return wrapped(FOLDED[operation](left, right))
        if (operation, right) in (("add", 0), ("mul", 1), ("or", 0)):
            return left
        return self.emit(f"{operation} i64 {left}, {right}")

    def compare(self, relation: str, left: Word, right: Word) -> Word:
        if isinstance(left, int) and isinstance(right, int):
            return int(FOLDED[relation](left, right))
        return self.word_of(self.emit(f"icmp {relation} i64 {left}, {right}"))

    def word_of(self, bit: str) -> str:
        self._conditions[word := self.emit(f"zext i1 {bit} to i64")] = bit
        return word

    def bit_of(self, word: Word) -> str:
        return self._conditions.get(str(word)) or self.emit(f"icmp ne i64 {word}, 0")

    def select(self, condition: Word, then: Word, otherwise: Word) -> Word:
        if isinstance(condition, int):
            return then if condition else otherwise
        return self.emit(f"select i1 {self.bit_of(condition)}, i64 {then}, i64 {otherwise}")

    def double(self, word: Word) -> str:
        return self.emit(f"bitcast i64 {word} to double")

    def bits(self, double: str) -> str:
        return self.emit(f"bitcast double {double} to i64")

    def pointer(self, address: Word, index: Word = 0) -> str:
        pointer = self._pointers.get(address) or self.emit(f"inttoptr i64 {address} to ptr")
        return pointer if index == 0 else self.emit(f"getelementptr i64, ptr {pointer}, i64 {index}")

    def offset(self, address: Word, index: Word, width: int = 1) -> Word:
        return self.compute("add", address, self.compute("mul", index, 8 * width))

    def load(self, address: Word, index: Word = 0) -> str:
        return self.get(self.pointer(address, index))

    def store(self, address: Word, words: Sequence[Word], first: int = 0) -> None:
        for index, word in enumerate(words, first):
            self.put(self.pointer(address, index), word)

    def header(self, index: int) -> str:
        """A word of the block that does not change during a call, and so need not be read anew in a loop."""
        return self.emit(f"load i64, ptr {self.pointer('%block', index)}, !invariant.load !0")

    def move(self, target: Word, source: Word, words: Word) -> None:
        places, size = f"ptr {self.pointer(target)}, ptr {self.pointer(source)}", self.compute("mul", words, 8)
        self.block.append(f"call void @llvm.memmove.p0.p0.i64({places}, i64 {size}, i1 false)")

    def variable(self, word: Word) -> str:
        self._entry.append(f"{(name := self.name())} = alloca i64")
        self.put(name, word)
        return name

    def on_stack(self, words: int) -> Word:
        """Memory until this place is reached again. The optimiser may keep it in registers."""
        self._entry.append(f"{(pointer := self.name())} = alloca [{words} x i64]")
        self._pointers[address := self.emit(f"ptrtoint ptr {pointer} to i64")] = pointer
        return address

    def get(self, variable: str) -> str:
        return self.emit(f"load i64, ptr {variable}")

    def put(self, variable: str, word: Word) -> None:
        self.block.append(f"store i64 {word}, ptr {variable}")

    def allocate(self, words: Word) -> Word:
        """Memory until the call ends. So nothing is ever freed, and nothing is lost."""
        address = self.get(self.top)
        room = self.compute("lshr", self.compute("sub", self.header(header.ARENA_END), address), 3)
        self.fail_if(self.compare("ult", room, words), Fault.ARENA)
        self.put(self.top, self.offset(address, words))
        return address

    def goto(self, block: Block) -> None:
        self.block.append(f"br label %{block[0]}")
        self.block = block

    def fork(self, condition: Word, is_rare: bool = False) -> tuple[Block, Block]:
        then, otherwise = self.new_block(), self.new_block()
        self._fork(condition, then, otherwise, is_rare)
        return then, otherwise

    @contextmanager
    def only_if(self, condition: Word, is_rare: bool = False) -> Iterator[None]:
        """This and `repeat` are for instructions that assign to no variable of Python's."""
        self.block, after = self.fork(condition, is_rare)
        with suppress(Unreachable):
            yield
            self.goto(after)
        self.block = after

    @contextmanager
    def repeat(self, count: Word, going_on: str | None = None) -> Iterator[Word]:
        """A loop that also ends when the variable `going_on` is 0."""
        counter = self.variable(0)
        self.goto(head := self.new_block())
        is_left = self.compare("slt", index := self.get(counter), count)
        self.block, after = self.fork(self.compute("and", is_left, self.get(going_on)) if going_on else is_left)
        with suppress(Unreachable):
            yield index
            self.put(counter, self.compute("add", index, 1))
            self.goto(head)
        self.block = after

    def fail_if(self, condition: Word, fault: Fault = Fault.UNUSUAL) -> None:
        if isinstance(condition, str):
            self._fork(condition, self._exit(fault), after := self.new_block(), True)
            self.block = after
        elif condition:
            self.fail(fault)

    def fail(self, fault: Fault = Fault.UNUSUAL) -> NoReturn:
        self.block.append(f"br label %{self._exit(fault)[0]}")
        raise Unreachable

    def call_python(self, place: int) -> None:
        """Call the function at that place of the header. What it raises stays pending, and ends the call."""
        self.fail_if(self.word_of(self.emit(f"call i1 @call_python(i64 {self.header(place)})")))

    def burn(self, turns: Word = 1) -> None:
        """Now and then, look at the limits."""
        self.put(self._fuel, fuel := self.compute("sub", self.get(self._fuel), turns))
        with self.only_if(self.compare("slt", fuel, 0), is_rare=True):
            self.put(self._fuel, FUEL)
            self.call_python(header.CHECK)

    def _fork(self, condition: Word, then: Block, otherwise: Block, is_rare: bool) -> None:
        bit = self.bit_of(condition)
        self.block.append(f"br i1 {bit}, label %{then[0]}, label %{otherwise[0]}" + ", !prof !1" * is_rare)

    def _exit(self, fault: Fault) -> Block:
        key = fault, 0 if fault is Fault.ARENA else self.site_number()
        if key not in self._exits:
            here, self.block = self.block, self._exits.setdefault(key, self.new_block())
            self.store("%block", [int(fault), key[1]], header.FAULT)
            self.block.append("ret double 0x7FF8000000000000")
            self.block = here
        return self._exits[key]


def _is_open(lines: list[str]) -> bool:
    return not (lines and lines[-1].startswith(("br ", "ret ")))
