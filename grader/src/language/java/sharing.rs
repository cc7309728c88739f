//! Whether a program's cases may share a JVM.
//!
//! There each case gets fresh copies of the program's classes, but the library's are shared. So the
//! program may use only classes that are known to keep no state, and to give the same result every
//! time: a case that fails there is run again alone, which would give random output a second try.
//! Whatever is not on these lists, such as a class of a newer Java, gets a JVM for each case.

use super::class_file::Class;

/// Each package, with the classes of it that are known. Their nested classes count too.
const KNOWN: [(&str, &str); 11] = [
    (
        "java.lang",
        "ArithmeticException ArrayIndexOutOfBoundsException AssertionError AutoCloseable Boolean \
        Byte CharSequence Character Class ClassCastException CloneNotSupportedException Cloneable \
        Comparable Double Enum Error Exception Float IllegalArgumentException \
        IllegalStateException IncompatibleClassChangeError IndexOutOfBoundsException Integer \
        Iterable Long MatchException Math NoSuchFieldError NullPointerException Number \
        NumberFormatException Object Record Runnable RuntimeException Short StrictMath String \
        StringBuffer StringBuilder StringIndexOutOfBoundsException System Throwable \
        UnsupportedOperationException",
    ),
    // What javac makes of lambdas, records and switches.
    ("java.lang.invoke", "LambdaMetafactory MethodHandles"),
    ("java.lang.runtime", "ObjectMethods SwitchBootstraps"),
    (
        "java.io",
        "BufferedInputStream BufferedOutputStream BufferedReader BufferedWriter DataInputStream \
        IOException InputStream InputStreamReader OutputStream OutputStreamWriter PrintStream \
        PrintWriter Serializable StreamTokenizer",
    ),
    (
        "java.math",
        "BigDecimal BigInteger MathContext RoundingMode",
    ),
    ("java.nio.charset", "StandardCharsets"),
    (
        "java.text",
        "DecimalFormat DecimalFormatSymbols NumberFormat",
    ),
    (
        "java.util",
        "AbstractMap ArrayDeque ArrayList Arrays BitSet Collection Collections Comparator Deque \
        EmptyStackException EnumMap EnumSet HashMap HashSet InputMismatchException \
        IntSummaryStatistics Iterator LinkedHashMap LinkedHashSet LinkedList List ListIterator \
        Locale Map NavigableMap NavigableSet NoSuchElementException Objects Optional \
        OptionalDouble OptionalInt OptionalLong PriorityQueue Queue Scanner Set SortedMap \
        SortedSet Stack StringJoiner StringTokenizer TreeMap TreeSet Vector",
    ),
    (
        "java.util.function",
        "BiConsumer BiFunction BiPredicate BinaryOperator Consumer Function IntBinaryOperator \
        IntFunction IntPredicate IntUnaryOperator Predicate Supplier ToIntFunction UnaryOperator",
    ),
    ("java.util.regex", "Matcher Pattern"),
    (
        "java.util.stream",
        "Collectors DoubleStream IntStream LongStream Stream",
    ),
];
/// A course's driver may also reach the work by reflection, and read the file that it is given.
const KNOWN_IN_DRIVERS: [(&str, &str); 6] = [
    (
        "java.lang",
        "ClassNotFoundException LinkageError NoSuchMethodException ReflectiveOperationException Void",
    ),
    (
        "java.lang.reflect",
        "Constructor Executable Field InvocationTargetException Member Method Modifier",
    ),
    ("java.io", "File"),
    ("java.nio", "ByteBuffer CharBuffer"),
    (
        "java.nio.charset",
        "CharacterCodingException Charset CharsetDecoder",
    ),
    ("java.nio.file", "Files LinkOption Path"),
];
/// Of these classes, the work may call just these methods.
const ONLY: [(&str, &str); 3] = [
    (
        "java.lang.Class",
        "desiredAssertionStatus getName getSimpleName",
    ),
    ("java.lang.System", "arraycopy lineSeparator"),
    ("java.util.Locale", ""),
];
/// The methods of the other known classes that keep state, start threads or are random.
const UNSAFE_METHODS: &str = "finalize getStackTrace intern parallel parallelStream random shuffle";

/// `driver` is the classes that were compiled apart from the `work`.
pub fn is_safe(work: &[Class], driver: &[Class]) -> bool {
    let is_own = |name: &str| work.iter().chain(driver).any(|class| class.name == name);
    let is_known = |name: &str| name.starts_with('[') || is_own(name) || is_among(&KNOWN, name);
    let used = || work.iter().flat_map(|class| &class.uses);
    let calls = || {
        work.iter()
            .flat_map(|class| &class.calls)
            .filter(|(owner, _)| !is_own(owner))
    };
    let may_be_called =
        |(owner, method): &(String, String)| match ONLY.iter().find(|(class, _)| class == owner) {
            Some((_, methods)) => has(methods, method),
            None => !has(UNSAFE_METHODS, method),
        };
    // The order in a hash table of the program's own objects depends on what ran before, and the
    // order in a `Set.of` or a `Map.of` differs from one JVM to the next.
    let hashes_objects = work.iter().filter(|class| !class.has_main).count() > 1
        && used().any(|name| name.starts_with("java.util.Hash"));
    let is_salted = calls().any(|(owner, method)| {
        has("java.util.Set java.util.Map", owner) && has("of ofEntries copyOf", method)
    });
    let may_vary = is_salted
        || (hashes_objects && calls().any(|(_, method)| has("iterator stream forEach", method)));
    let mut used_by_driver = driver.iter().flat_map(|class| &class.uses);
    used().all(|name| is_known(name))
        && calls().all(may_be_called)
        && !may_vary
        && used_by_driver.all(|name| is_known(name) || is_among(&KNOWN_IN_DRIVERS, name))
}

fn is_among(known: &[(&str, &str)], name: &str) -> bool {
    let (package, class) = name.rsplit_once('.').unwrap_or_default();
    let outer = class.split('$').next().unwrap_or(class);
    known
        .iter()
        .any(|(own, classes)| *own == package && has(classes, outer))
}

fn has(words: &str, word: &str) -> bool {
    words.split(' ').any(|own| own == word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_known_classes_and_methods_are_safe() {
        for (owner, method, expected) in [
            ("java.util.HashSet", "add", true),
            ("java.lang.RuntimeException", "<init>", true),
            ("Main", "shuffle", true),
            ("java.lang.System", "setProperty", false),
            ("java.lang.IO", "readln", false),
            ("java.lang.System", "methodOfANewerJava", false),
            ("java.util.Set", "of", false),
            ("java.lang.Math", "random", false),
            ("java.lang.Thread", "start", false),
            ("java.io.FileReader", "<init>", false),
            (
                "java.util.concurrent.Executors",
                "newFixedThreadPool",
                false,
            ),
        ] {
            let class = Class {
                name: "Main".to_owned(),
                uses: vec![owner.to_owned()],
                calls: vec![(owner.to_owned(), method.to_owned())],
                ..Class::default()
            };
            assert_eq!(is_safe(&[class], &[]), expected, "{owner}.{method}");
        }
    }

    #[test]
    fn a_driver_is_held_to_a_list_too() {
        for (used, expected) in [("java.lang.reflect.Method", true), ("java.lang.IO", false)] {
            let uses = vec![used.to_owned()];
            assert_eq!(
                is_safe(
                    &[],
                    &[Class {
                        uses,
                        ..Class::default()
                    }]
                ),
                expected,
                "{used}"
            );
        }
    }
}
