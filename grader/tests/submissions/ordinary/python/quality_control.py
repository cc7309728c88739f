import doctest, logging, sys, timeit, unittest

class Sums(unittest.TestCase):
    """
    >>> 1 + 1
    2
    """

    def test_sum(self):
        self.assertEqual(sum([1, 2]), 3)

logging.basicConfig(stream=sys.stdout)
logging.warning("%s %s", doctest.testmod().attempted, timeit.timeit("1", number=1) >= 0)
print(unittest.main(exit=False).result.testsRun)
