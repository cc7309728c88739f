import asyncio, concurrent.futures

async def main():
    shell = await asyncio.create_subprocess_shell("echo hi", stdout=asyncio.subprocess.PIPE)
    print(await asyncio.gather(asyncio.sleep(0.01, "slept"), shell.communicate()))

with concurrent.futures.ThreadPoolExecutor(3) as pool:
    print(list(pool.map(abs, [-1, -2])))
asyncio.run(main())
