"""What the tests of `fixtrig deploy` share."""

from tests_device.support import script


class PowerCut(Exception):
    pass


def cut_off(board, steps, deploy):
    """Deploy, but cut the power after so many exchanges. False if the deploy finished first."""
    run, left = board.run, iter(range(steps))

    def failing(*arguments):
        if next(left, None) is None:
            raise PowerCut
        return run(*arguments)

    board.reset()
    board.run = failing
    try:
        deploy(board)
    except PowerCut:
        return True
    finally:
        del board.run
        board.reset()
    return False


def give_disk(board, image, blocks):
    """Give the unix port a new, small flash for its root, which lasts through resets."""
    image.write_bytes(bytes(blocks * 4096))
    mount = f"{script('small_disk')}\nmount_as_root(open({str(image)!r}, 'r+b'), {blocks}, %s)"
    board.prelude = mount % True
    board.reset()
    board.prelude = mount % False
