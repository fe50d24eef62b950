"""Cases for `try`, `with` and `raise`."""

# ruff: noqa: B012

import gc
from array import array

from fast_expect import (
    ON_BOARD,
    Manager,
    attempt,
    churn,
    llvm_allocates_nothing,
    raises,
    refuses_unless_viper,
    same,
)

from fixtrig.fast import Int16Array, Int32, Uint8Array, fast

if ON_BOARD:
    import micropython

WAYS = ("on", "break", "continue", "return", "raise")


def fail_if(condition, kind=KeyError):
    if condition:
        raise kind("failed")


@fast
def every_clause(log, kind):
    for i in range(2):
        try:
            log.append("try")
            fail_if(kind and i, kind)
        except KeyError as error:
            log.append(error.args)
        except (IndexError, ArithmeticError):
            log.append("second")
        else:
            log.append("else")
        finally:
            log.append("finally")
    return i


def case_each_clause_runs_when_it_should():
    for kind in (None, KeyError, IndexError, ZeroDivisionError, ValueError):
        log = []
        yield attempt(every_clause, log, kind), log


@fast
def through_finally(log, way, then):
    for i in (1, 2, 3):
        try:
            try:
                if i == 2:
                    if way == "break":
                        break
                    if way == "continue":
                        continue
                    if way == "return":
                        return i * 10
                    fail_if(way == "raise")
                log.append(i)
            finally:
                i += 100
                log.append(i)
                if i == 102:
                    if then == "break":
                        break
                    if then == "continue":
                        continue
                    if then == "return":
                        return i
                    fail_if(then == "raise", IndexError)
        finally:
            log.append("outer")
        log.append("end")
    else:
        log.append("else")
    return -i


def case_each_way_out_through_finally_and_each_that_overrides_it():
    for way in WAYS:
        for then in WAYS:
            log = []
            yield way, then, attempt(through_finally, log, way, then), log


@fast
def through_with(log, way, outer, inner):
    total = 0
    for i in range(3):
        with outer as first, inner as second:
            total += i + len(first) + len(second)
            if i == 1:
                if way == "break":
                    break
                if way == "continue":
                    continue
                if way == "return":
                    return log.append("returning"), total
                fail_if(way == "raise")
            total *= 2
        log.append(total)
    return total


def case_each_way_out_through_with():
    for way in WAYS:
        for manner in ("plain", "swallows", "fails to enter", "fails to exit"):
            log = []
            managers = Manager(log, "outer"), Manager(log, "in", manner)
            yield way, manner, attempt(through_with, log, way, *managers), log
    yield attempt(through_with, [], "on", 5, None) in ("AttributeError", "TypeError")


@fast
def leaving_handlers(log, way):
    for i in range(3):
        try:
            raise KeyError(i)
        except KeyError as error:
            for j in range(2):
                try:
                    if j == i:
                        break
                finally:
                    log.append((i, j))
            if way == "break":
                break
            if way == "continue":
                continue
            if way == "return":
                return error.args
            fail_if(way == "raise", IndexError)
    fail_if(True, ValueError)  # no handler that was left may catch this


def case_a_handler_that_was_left_catches_nothing():
    for way in WAYS:
        log = []
        yield attempt(leaving_handlers, log, way), log


@fast
def raising_again(error, way):
    for _ in range(2):
        try:
            raise error
        except KeyError as caught:
            if way == "bare":
                raise
            if way == "from":
                raise IndexError(caught.args) from None
            try:
                fail_if(True, ValueError)
            except ValueError:
                if way == "inner":
                    raise
            if way == "named":
                raise caught
    return caught  # noqa: F821 - a handler unsets its name


def case_raising_again():
    error = KeyError(1)
    assert raises(KeyError, raising_again, error, "bare") is error
    assert raises(KeyError, raising_again, error, "named") is error
    same(raises(IndexError, raising_again, error, "from").args, ((1,),))
    raises(ValueError, raising_again, error, "inner")
    raises(NameError, raising_again, error, "on")
    yield attempt(raising_again, KeyError, "bare"), attempt(raising_again, 5, "bare")


@fast
def many_locals(seed: int, stop: int, samples: Int16Array):
    a = b = c = d = e = f = g = h = j = k = m = n = seed
    text = None
    try:
        for i in range(6):
            a += samples[i]
            b ^= a << 1
            c -= b >> 2
            fail_if(stop == i)
            d += c & 255
            e = (e * 31 + d) & 0xFFFFFFFF
            text = [e]
            f += 1000 // (stop - 10 - i)
            g += f - a
            h = h * 1000 + g
            j += samples[i + (stop == 20 + i) * 99]
            k |= 1 << i
            m, n = n + j, m - k
    except Exception:
        return "caught", i, a, b, c, d, e, f, g, h, j, k, m, n, text
    return a, b, c, d, e, f, g, h, j, k, m, n, text


def case_a_handler_sees_the_last_value_of_each_of_many_locals():
    samples = array("h", (5, -300, 32767, 9, -1, 77))
    for seed in (3, (1 << 30) - 9, 1 << 40):
        for stop in (-1, 0, 3, 5, 10, 12, 15, 20, 24):
            yield many_locals(seed, stop, samples)


@fast
def maybe_set(stop):
    for i in range(3):
        try:
            fail_if(stop == i)
            value = i
        except KeyError:
            return value


def case_a_handler_may_find_a_local_unset():
    same([attempt(maybe_set, stop) for stop in range(4)], ["NameError", 0, 1, None])


@fast
def catching_its_own(target: Uint8Array, count: Int32, step):
    errors = []
    for i in range(4):
        try:
            count += step
            target[i] = i // (i - 1) & 255
        except (OverflowError, IndexError, ZeroDivisionError) as error:
            errors.append(type(error).__name__)
    return count, errors


def _gives_up_counting(count):
    total, errors = catching_its_own(bytearray(4), count, 1)
    same((total, errors), (count, ["OverflowError"] * 4))
    catching_its_own(bytearray(4), count + 1, 1)


def case_errors_of_the_machine_code_itself_are_caught():
    same(catching_its_own(bytearray(3), 0, 1), (4, ["ZeroDivisionError", "IndexError"]))
    refuses_unless_viper(OverflowError, _gives_up_counting, 0x7FFFFFFF)


@fast
def holding_across_a_collection(log, way):
    for size in range(2, 4):
        before = [size] * size
        try:
            with Manager(log, "m" * size) as name:
                inside = bytearray(b"ab" * size)
                long = size << 70
                churn()
                if way == "return":
                    return [before, inside]
                if way == "raise":
                    raise KeyError([long])
        finally:
            churn()  # only the frame holds the exception, or the result
            log.append((before, inside, long, name))


def case_what_is_pending_outlives_a_collection():
    log = []
    yield holding_across_a_collection(log, "return"), holding_across_a_collection(log, "on")
    yield raises(KeyError, holding_across_a_collection, log, "raise").args, log


@fast
def rebinding_before_a_failure(make):
    kept = make(1)
    for _ in range(2):
        try:
            kept = make(len(kept) + 1)
            churn()
            fail_if(True)
        except KeyError:
            churn()
    return kept


def case_what_a_try_assigned_outlives_a_collection():
    same(rebinding_before_a_failure(lambda size: [str(size)] * size), ["3", "3", "3"])


@fast
def resized_before_a_failure(buffer: Uint8Array, resize):
    for i in range(3):
        try:
            buffer[i] += 1
            resize(buffer)
        except KeyError:
            buffer[-1] += len(buffer)
    return buffer[0] + buffer[-1]


def case_a_handler_sees_a_buffer_that_has_moved():
    def resize(buffer):
        buffer.extend(bytes(50))
        churn()
        fail_if(True)

    buffer = bytearray(3)
    yield resized_before_a_failure(buffer, resize), list(buffer)


@fast
def down_through_finally(counts):
    counts[0] += 1
    try:
        return down_through_finally(counts) + 1
    finally:
        counts[1] += 1


@fast
def down_until_caught(depth):
    try:
        return down_until_caught(depth + 1)
    except RuntimeError:
        return depth


@fast
def down_through_with(lock):
    with lock:
        return down_through_with(lock) + 1


class Counting:
    entered = left = 0

    def __enter__(self):
        self.entered += 1

    def __exit__(self, kind, error, traceback):
        self.left += 1


def case_deep_recursion_unwinds_every_level():
    for _ in range(2):
        counts, lock = [0, 0], Counting()
        raises(RuntimeError, down_through_finally, counts)
        assert counts[0] == counts[1] > 5, counts
        assert down_until_caught(0) > 5
        raises(RuntimeError, down_through_with, lock)
        # The deepest level may have no stack left for its __exit__.
        assert 5 < lock.left <= lock.entered <= lock.left + 1, (lock.entered, lock.left)


@fast
def interrupted(log, kind):
    try:
        for i in range(3):
            try:
                with Manager(log, "m"):
                    fail_if(i, kind)
            except Exception:
                log.append("ordinary")
    except KeyboardInterrupt:
        log.append(i)
    except:  # noqa: E722
        log.append("bare")
    return log


def case_what_is_no_exception_passes_except_exception():
    for kind in (KeyboardInterrupt, SystemExit, GeneratorExit, StopIteration, MemoryError):
        yield interrupted([], kind)


@fast
def guarded_sum(samples: Int16Array, lock):
    total = 0
    try:
        for sample in samples:
            try:
                total += sample * sample >> 8
            except ValueError:
                total = -1
            finally:
                total ^= 1
        with lock:
            return total
    finally:
        lock.left += 1


def case_a_try_that_does_not_raise_allocates_nothing():
    lock = Counting()
    lock.entered = lock.left = 0
    yield llvm_allocates_nothing(guarded_sum, array("h", range(0, 30000, 999)), lock), lock.left


@fast
def out_of_memory(log):
    for i in range(2):
        micropython.heap_lock()
        try:
            log[i] = [i]
        except MemoryError:
            log[i] = i
        finally:
            micropython.heap_unlock()
    return log


def case_a_handler_runs_with_the_heap_locked_on_a_board():
    same(out_of_memory([None, None]), [0, 1])


@fast
def copying(target: Uint8Array, source: Int16Array):
    try:
        for i in range(len(target)):  # the end of its last round also leaves the `try`
            target[i] = source[i]
    except IndexError:
        return "short"
    return "whole"


def case_a_loop_that_is_all_of_a_try():
    target = bytearray(3)
    same(copying(target, array("h", [1, 2, 3])), "whole")
    same(copying(target, array("h", [4, 5])), "short")
    same(list(target), [4, 5, 3])


@fast
def failing_often(rounds):
    caught = 0
    for i in range(rounds):
        try:
            fail_if(i & 1)
        except KeyError:
            caught += 1
    return caught


def case_catching_leaks_no_stack_and_no_heap_on_a_board():
    gc.collect()
    before = gc.mem_alloc()
    same(failing_often(6000), 3000)
    gc.collect()
    assert gc.mem_alloc() - before < 1000
