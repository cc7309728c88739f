package gradersupport;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.LauncherDiscoveryRequest;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs the tests of one class under JUnit 5. A method is one test, with all of its parameters. */
public final class Junit5 implements TestExecutionListener {
    private final TestReport report;
    /** The first failure in the method that is running, or outside all of them. */
    private Throwable error;
    private String running;
    private final List<String> left = new ArrayList<>();

    private Junit5(TestReport report) {
        this.report = report;
    }

    public static void main(String[] arguments) throws Exception {
        Junit5 listener = new Junit5(new TestReport(arguments));
        TestReport report = listener.report;
        Launcher launcher = LauncherFactory.create();
        TestPlan plan = launcher.discover(request(List.of(DiscoverySelectors.selectClass(report.className))));
        Map<String, DiscoverySelector> tests = new LinkedHashMap<>();
        for (TestIdentifier root : plan.getRoots()) {
            for (TestIdentifier node : plan.getDescendants(root)) {
                String test = listener.name(node);
                if (test != null && (report.chosen.isEmpty() || report.chosen.contains(test))) {
                    tests.put(test, DiscoverySelectors.selectUniqueId(node.getUniqueId()));
                    report.write(test, "listed");
                }
            }
        }
        listener.left.addAll(tests.keySet());
        launcher.execute(request(List.copyOf(tests.values())), listener);
        report.finish();
    }

    private static LauncherDiscoveryRequest request(List<? extends DiscoverySelector> selectors) {
        return LauncherDiscoveryRequestBuilder.request().selectors(selectors).build();
    }

    /** Null unless the node is a method, or one call of a method. */
    private String name(TestIdentifier node) {
        return node.getSource().filter(MethodSource.class::isInstance).map(MethodSource.class::cast)
            .map(method -> report.name(method.getClassName(), method.getMethodName())).orElse(null);
    }

    @Override
    public void executionStarted(TestIdentifier node) {
        if (running == null && name(node) != null) {
            running = node.getUniqueId();
            error = null;
        }
    }

    @Override
    public void executionSkipped(TestIdentifier node, String reason) {
        if (running == null && left.remove(name(node))) {
            report.write(name(node), "skipped");
        }
    }

    @Override
    public void executionFinished(TestIdentifier node, TestExecutionResult result) {
        boolean hasFailed = result.getStatus() == TestExecutionResult.Status.FAILED;
        if (hasFailed && (error == null || running == null)) {
            error = result.getThrowable().orElse(new AssertionError());
        }
        if (node.getUniqueId().equals(running)) {
            running = null;
            left.remove(name(node));
            if (error != null) {
                report.writeFailure(name(node), error);
            } else {
                boolean hasPassed = result.getStatus() == TestExecutionResult.Status.SUCCESSFUL;
                report.write(name(node), hasPassed ? "passed" : "skipped");
            }
        } else if (running == null && hasFailed) {
            // The class could not be set up.
            left.forEach(test -> report.writeFailure(test, error));
            left.clear();
        }
    }
}
