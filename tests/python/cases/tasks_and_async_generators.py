# Guards parents across tasks and threads, cancellation, and async generators.
import asyncio

def leaf(n):
    return n

async def child(n):
    await asyncio.sleep(0)
    return leaf(n)

async def forever():
    await asyncio.Event().wait()

async def numbers():
    for n in (51, 52):
        yield await child(n)

async def fan_out():
    return await asyncio.gather(child(1), child(2))

async def amain():
    print(await fan_out(), await asyncio.create_task(child(3)))
    print([n async for n in numbers()], await asyncio.to_thread(leaf, 99))
    task = asyncio.create_task(forever())
    await asyncio.sleep(0)
    task.cancel()
    await asyncio.wait([task])

async def by_hand():
    await asyncio.sleep(0)

def main():
    asyncio.run(amain())
    stepped = by_hand()
    stepped.send(None)
    print([leaf(n) for n in [77]])
    stepped.close()

main()
# expect {"fn": "amain", "parent": "main"}
# expect {"fn": "child", "parent": "fan_out", "count": 2}
# expect {"fn": "child", "args": "3", "parent": "amain", "count": 1}
# expect {"fn": "child", "parent": "numbers", "count": 2}
# expect {"fn": "numbers", "parent": "amain", "result": "None"}
# expect {"fn": "leaf", "args": "99", "parent": "amain"}
# expect {"fn": "leaf", "args": "77", "parent": "main"}
# expect {"fn": "forever", "raised": "CancelledError", "parent": "amain"}
