import multiprocessing

def work(queue, value, names):
    value.value += 1
    names["child"] = True
    queue.put("done")

if __name__ == "__main__":
    with multiprocessing.Manager() as manager:
        shared = multiprocessing.Queue(), multiprocessing.Value("i", 1), manager.dict()
        child = multiprocessing.Process(target=work, args=shared)
        child.start()
        print(shared[0].get(), child.join(), shared[1].value, shared[2])
