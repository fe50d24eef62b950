"""Each function is all that holds some object, until `flag` is set. fast_stack.py calls them."""

from fixtrig.fast import Uint8Array, fast


@fast
def a_list_being_filled(holder, flag: Uint8Array):
    items = holder.new_list()
    while not flag[0]:
        items[0] = 5
    return items


@fast
def a_list_being_iterated(holder, flag: Uint8Array):
    total = 0
    for item in holder.new_list():
        while not flag[0]:
            total ^= item
    return total


@fast
def a_buffer(holder, flag: Uint8Array):
    buffer: Uint8Array = holder.new_buffer()
    while not flag[0]:
        buffer[1] ^= 1
    return len(buffer)


@fast
def an_old_value(holder, flag: Uint8Array):
    old = holder.value
    holder.value = None
    while not flag[0]:
        pass
    return old


@fast
def wait(flag: Uint8Array):
    while not flag[0]:
        pass
    return 0


@fast
def an_operand(holder, flag: Uint8Array):
    return holder.new_list()[wait(flag)]


@fast
def a_comprehension(holder, flag: Uint8Array):
    items = [wait(flag) for _ in range(2)]
    holder.note(items)
