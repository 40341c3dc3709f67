"""Passes TCP on with a delay each way, as a long cable would.

Usage: slow_link.py PORT TARGET_HOST TARGET_PORT ONE_WAY_SECONDS

Files in the working folder steer it. While `hold-requests` or `hold-replies` exists, nothing
passes that way. While `down` exists, connections break. With `cut`, the next connection to have
carried a megabyte of replies breaks, and the file goes.
"""

import asyncio
import contextlib
import sys
from pathlib import Path


async def carry(reader, writer, delay, hold):
    clock = asyncio.get_running_loop().time
    on_the_way = asyncio.Queue(64)

    async def take():
        with contextlib.suppress(OSError):
            while data := await reader.read(65536):
                await on_the_way.put((clock() + delay, data))
        await on_the_way.put((clock() + delay, b""))

    taking = asyncio.create_task(take())
    carried = 0
    with contextlib.suppress(OSError), contextlib.closing(writer):
        while True:
            due, data = await on_the_way.get()
            await asyncio.sleep(due - clock())
            while Path(hold).exists():
                await asyncio.sleep(0.01)
            if not data or Path("down").exists():
                break
            if (carried := carried + len(data)) > 1 << 20 and Path("cut").exists():
                Path("cut").unlink()
                break
            writer.write(data)
            await writer.drain()
    taking.cancel()


async def main(port, host, target_port, delay):
    async def serve(reader, writer):
        await asyncio.sleep(2 * float(delay))  # TCP's own handshake
        far_reader, far_writer = await asyncio.open_connection(host, target_port)
        await asyncio.gather(carry(reader, far_writer, float(delay), "hold-requests"),
                             carry(far_reader, writer, float(delay), "hold-replies"))

    server = await asyncio.start_server(serve, "0.0.0.0", port)
    print("ready", file=sys.stderr, flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
