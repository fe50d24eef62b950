"""Following a function forwards, to fold constants, skip copies and drop checks that must pass."""

from typing import NamedTuple

from fixtrig._compiler import ir, library
from fixtrig._compiler.ir import COMMUTATIVE, Assume, Call, Do, Expr, If, Jump, Loop, Op, Set, Var
from fixtrig._compiler.library import INT_MAX, INT_MIN, Range
from fixtrig._compiler.ranges import EITHER, Words, hull, within

_NEUTRAL = {"+": 0, "-": 0, "*": 1, "//": 1, "&": -1, "|": 0, "^": 0, "<<": 0, ">>": 0, "u>>": 0}
_PATIENCE = 4  # rounds of a loop, after which ranges that still grow are given up


class _Known(NamedTuple):
    """What is known of a local. `stamp` stands for its value, and copies of it share that."""

    values: Range
    stamp: object
    origin: Var  # the first local to hold the value


class _State:
    """What is known at one place. `less` has pairs of stamps, of which the first is the lesser."""

    def __init__(self, known: dict[Var, _Known], less: frozenset[tuple[object, object]]) -> None:
        self.known, self.less = known, less

    def copy(self) -> "_State":
        return _State(dict(self.known), self.less)


def _meet(states: list[_State | None], live: frozenset[Var]) -> _State | None:
    """What is known where paths meet. None stands for a path that is not taken."""
    taken = [state for state in states if state]
    if not taken:
        return None
    known = {}
    for var in live:
        each = [state.known[var] for state in taken if var in state.known]
        if len(each) == len(taken) and all(other is each[0] for other in each):
            known[var] = each[0]
        elif each:
            same = len(each) == len(taken) and all(other.stamp is each[0].stamp for other in each)
            first = each[0] if same else _Known(EITHER, object(), var)
            known[var] = first._replace(values=hull(*[other.values for other in each]))
    return _State(known, frozenset.intersection(*[state.less for state in taken]))


class _Exits(NamedTuple):
    breaks: list[_State | None]
    continues: list[_State | None]


def simplify(block: ir.Block, parameters: list[Var], words: Words) -> ir.Block:
    """An equivalent block. It needs the live sets that liveness.prune leaves."""
    known = {var: _Known(words.any, object(), var) for var in parameters}
    return _Simplifier(words).block(block, _State(known, frozenset()))[0]


class _Simplifier:
    def __init__(self, words: Words) -> None:
        self.words = words
        self._exits: list[_Exits] = []
        # For each loop, the ranges found so far of what it changes. An outer loop's later rounds
        # start from these, or the time would grow as a power of the depth.
        self._changed: dict[int, dict[Var, Range]] = {}

    # Expressions

    def _local(self, var: Var, state: _State) -> tuple[Expr, Range]:
        known = state.known.get(var)
        if known is None:
            return var, self.words.any
        origin = state.known.get(known.origin)
        if origin and origin.stamp is known.stamp:
            var, known = known.origin, origin
        low, high = known.values
        return (low if low == high and not var.is_object else var), known.values

    def expression(self, value: Expr, state: _State) -> tuple[Expr, Range]:
        """A simpler form of an expression, and its range."""
        if isinstance(value, int):
            return self.words.wrap(value), (self.words.wrap(value),) * 2
        if isinstance(value, Var):
            return self._local(value, state)
        if isinstance(value, str):
            return value, self.words.any
        left, lefts = self.expression(value.left, state)
        if value.op in ("bool", "index"):
            return value._replace(left=left), lefts
        right, rights = self.expression(value.right, state)
        if value.op in ("and", "or"):
            return self._logical(value.op, left, lefts, right, rights)
        values = self.words.apply(value.op, lefts, rights)
        if isinstance(left, Var) and isinstance(right, Var):
            if value.op == "<" or (value.op == "u<" and within(lefts, 0, INT_MAX)):
                values = (1, 1) if self._stamps(left, right, state) in state.less else values
            if value.op in ("^", "-") and left is right:
                values = (0, 0)
            if value.op == "*" and left is right and lefts != self.words.any:
                values = (
                    (max(0, values[0]), values[1]) if within(values, INT_MIN, INT_MAX) else values
                )
        if values[0] == values[1]:
            return values[0], values
        if value.op in COMMUTATIVE and isinstance(left, int):
            left, lefts, right = right, rights, left
        return self._shorter(Op(value.op, left, right), lefts), values

    def _logical(
        self, op: str, left: Expr, lefts: Range, right: Expr, rights: Range
    ) -> tuple[Expr, Range]:
        decides = op == "or"
        truths = self.words.truth(lefts), self.words.truth(rights)
        if decides in truths:
            return int(decides), (int(decides),) * 2
        if truths[0] is not None:
            return right, rights
        return (Op(op, left, right), EITHER) if truths[1] is None else (left, lefts)

    def _shorter(self, value: Op, lefts: Range) -> Expr:
        op, left, right = value
        if op == "+" and isinstance(right, Op) and right[:2] == ("-", 0):
            return Op("-", left, right.right)
        if not isinstance(right, int):
            return value
        if right == _NEUTRAL.get(op):
            return left
        is_mask = right >= 0 and right & (right + 1) == 0
        if (op == "&" and is_mask and within(lefts, 0, right)) or (
            op == "%" and within(lefts, 0, right - 1)
        ):
            return left
        if op == "*" and right == -1:
            return Op("-", 0, left)
        if op in ("*", "//") and right > 0 and right.bit_count() == 1 and right <= INT_MAX:
            return Op("<<" if op == "*" else ">>", left, right.bit_length() - 1)
        if op == "-":
            op, right = "+", self.words.wrap(-right)
        if isinstance(left, Op) and left.op == op and isinstance(left.right, int):
            if op in ("+", "*", "&", "|", "^"):
                both = self.words.apply(op, (left.right,) * 2, (right,) * 2)[0]
                return left.left if both == _NEUTRAL[op] else Op(op, left.left, both)
            if op in ("<<", ">>") and min(left.right, right) >= 0 and left.right + right < 32:
                return Op(op, left.left, left.right + right)
        return Op(op, left, right)

    # What a condition teaches

    def _stamps(self, left: Var, right: Var, state: _State) -> tuple[object, object]:
        return getattr(state.known.get(left), "stamp", left), getattr(
            state.known.get(right), "stamp", right
        )

    def _narrow(self, value: Expr, low: int, high: int, state: _State) -> None:
        """Learn that a word, read as signed, is from low to high."""
        if isinstance(value, Op) and value.op == "+" and isinstance(value.right, int):
            if within((low, high), INT_MIN, INT_MAX) and within(
                (low - value.right, high - value.right), INT_MIN, INT_MAX
            ):
                self._narrow(value.left, low - value.right, high - value.right, state)
        elif isinstance(value, Var) and value in state.known:
            known = state.known[value]
            old = self.words.signed(known.values)
            new = max(low, old[0]), min(high, old[1])
            if new[0] <= new[1] and new != old:
                state.known[value] = known._replace(values=new)

    def _learn(self, condition: Expr, holds: bool, state: _State) -> _State:
        """Learn from the truth of a condition that is simplified already."""
        if not isinstance(condition, Op):
            low, high = self.words.signed(self.expression(condition, state)[1])
            if not holds:
                self._narrow(condition, 0, 0, state)
            elif 0 in (low, high):
                self._narrow(condition, low or 1, high or -1, state)
            return state
        op, left, right = condition
        if op == "==" and right == 0:
            self._learn(left, not holds, state)
        elif op in ("and", "or") and holds == (op == "and"):
            self._learn(right, holds, self._learn(left, holds, state))
        elif op in ("<", "u<", "==", ">>", "u>>"):
            self._learn_order(condition, holds, state)
        return state

    def _learn_order(self, condition: Op, holds: bool, state: _State) -> None:
        op, left, right = condition
        lefts, rights = [
            self.words.signed(self.expression(side, state)[1]) for side in (left, right)
        ]
        lowest, highest = self.words.any
        if op == "<" and holds:
            self._narrow(left, lowest, rights[1] - 1, state)
            self._narrow(right, lefts[0] + 1, highest, state)
            if (
                isinstance(left, Var)
                and isinstance(right, Var)
                and {left, right} <= state.known.keys()
            ):
                state.less |= {self._stamps(left, right, state)}
        elif op == "<":
            self._narrow(left, rights[0], highest, state)
            self._narrow(right, lowest, lefts[1], state)
        elif op == "u<" and holds and rights[0] >= 0:
            self._narrow(left, 0, rights[1] - 1, state)
        elif op == "==" and holds:
            self._narrow(left, rights[0], rights[1], state)
        elif op.endswith(">>") and isinstance(right, int) and not holds and 0 <= right < 32:
            self._narrow(left, 0, (1 << right) - 1, state)
        elif op == ">>" and right == 31 and within(lefts, INT_MIN, INT_MAX):
            self._narrow(left, INT_MIN, -1, state)

    # Statements

    def block(self, block: ir.Block, state: _State | None) -> tuple[ir.Block, _State | None]:
        """A simpler block, and the state at its end. It may change the state that it is given."""
        done: ir.Block = []
        for statement in block:
            if state is None:
                break
            if isinstance(statement, If):
                state = self._if(statement, state, done)
            elif isinstance(statement, Loop):
                state = self._loop(statement, state, done)
            elif isinstance(statement, Jump):
                done.append(statement._replace(inputs=self._inputs(statement, state)))
                if statement in (ir.BREAK, ir.CONTINUE):
                    self._exits[-1][statement == ir.CONTINUE].append(state)
                state = None
            else:
                done.append(self._plain(statement, state))
        return done, state

    def _inputs(self, statement: Do | Jump, state: _State) -> tuple[Expr, ...]:
        return tuple(self.expression(value, state)[0] for value in statement.inputs)

    def _plain(self, statement: Set | Do | Call | Assume, state: _State) -> ir.Statement:
        if isinstance(statement, Do):
            statement = statement._replace(inputs=self._inputs(statement, state))
            state.known.update({v: _Known(self.words.any, object(), v) for v in statement.outputs})
            return statement
        var = statement.var
        if isinstance(statement, Assume):
            for holder in (self._local(var, state)[0], var):
                self._narrow(holder, statement.values[0], statement.values[1], state)
            return statement
        if isinstance(statement, Call):
            given = [self.expression(value, state) for value in statement.arguments]
            arguments = [value for value, _ in given]
            # The promise is only for arguments of 32 bits, whatever the words have.
            ranges = [v if within(v, INT_MIN, INT_MAX) else (INT_MIN, INT_MAX) for _, v in given]
            constants = [value for value in arguments if isinstance(value, int)]
            result = (
                library.constant_result(statement.path, constants)
                if constants == arguments
                else None
            )
            if result is None:
                state.known[var] = _Known(
                    library.result_range(statement.path, ranges), object(), var
                )
                return Call(var, statement.path, arguments, ranges)
            statement = Set(var, result)
        value, values = self.expression(statement.value, state)
        if isinstance(value, Var) and value in state.known:
            state.known[var] = state.known[value]._replace(origin=value)
        else:
            state.known[var] = _Known(values, object(), var)
        return Set(var, value)

    def _if(self, choice: If, state: _State, done: ir.Block) -> _State | None:
        condition, values = self.expression(choice.condition, state)
        truth = self.words.truth(values)
        if truth is not None:
            block, end = self.block(choice.then if truth else choice.otherwise, state)
            done += block
            return end
        then, one = self.block(
            choice.then, self._branch(condition, True, state.copy(), choice.live_after)
        )
        otherwise, other = self.block(
            choice.otherwise, self._branch(condition, False, state, choice.live_after)
        )
        inner = otherwise[0] if len(otherwise) == 1 else None
        if isinstance(inner, If) and then and inner.then == then:  # two ways to one rare call
            done.append(If(Op("or", condition, inner.condition), then, inner.otherwise))
        else:
            done.append(If(condition, then, otherwise, choice.is_access))
        return _meet([one, other], choice.live_after)

    def _branch(self, condition: Expr, holds: bool, state: _State, live: frozenset[Var]) -> _State:
        """The state in one branch, where each copy has learnt what its origin has."""
        self._learn(condition, holds, state)
        tested = {
            state.known[var].stamp: state.known[var].values
            for var in ir.variables(condition)
            if var in state.known
        }
        for var in live:
            known = state.known.get(var)
            if known and tested.get(known.stamp, known.values) != known.values:
                state.known[var] = known._replace(values=tested[known.stamp])
        return state

    def _widened(self, old: Range, new: Range, rounds: int) -> Range:
        if rounds == 0:
            return new
        if rounds > _PATIENCE or not within(new, INT_MIN, INT_MAX):
            return self.words.any
        return (old[0] if new[0] == old[0] else 0 if new[0] >= 0 else INT_MIN), (
            old[1] if new[1] == old[1] else INT_MAX
        )

    def _loop(self, loop: Loop, state: _State, done: ir.Block) -> _State | None:
        each = loop.each and (loop.each[0], self.expression(loop.each[1], state)[0])
        written = ir.written_in([loop])
        changed = self._changed.setdefault(id(loop), {})
        kept = {var: known for var, known in state.known.items() if var not in written}
        carried, arriving, rounds = written & loop.live_at_top, state, -1
        while True:
            grew = False
            for var in carried & arriving.known.keys():
                values = arriving.known[var].values
                old = changed.get(var, values)
                if var not in changed or not (
                    old == self.words.any or within(values, old[0], old[1])
                ):
                    changed[var], grew = (
                        self._widened(old, hull(old, values), max(rounds, 0)),
                        True,
                    )
            if rounds > _PATIENCE and grew:
                changed.update(dict.fromkeys(carried, self.words.any))
            if rounds >= 0 and not grew:
                break
            rounds += 1
            top = _State(
                kept | {v: _Known(r, object(), v) for v, r in changed.items()}, state.less
            )
            exits = _Exits([top.copy()] if each else [], [])
            if each:
                top.known[each[0]] = _Known(self.words.any, object(), each[0])
            self._exits.append(exits)
            body, end = self.block(loop.body, top)
            self._exits.pop()
            again = _meet(exits.continues + [end], frozenset(carried))
            if again is None:
                break
            arriving = again
        if not each and len(exits.breaks) == 1 and again is None and body[-1:] == [ir.BREAK]:
            done += body[:-1]  # it never comes round
        else:
            done.append(Loop(body, each, loop.rounds))
        return _meet(exits.breaks, loop.live_after)
