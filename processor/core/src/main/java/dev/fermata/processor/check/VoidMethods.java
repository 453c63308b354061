package dev.fermata.processor.check;

import com.sun.source.tree.MethodTree;
import com.sun.source.util.TreePath;
import dev.fermata.processor.source.SourceFile;
import dev.fermata.processor.source.VoidAdapter;
import javax.lang.model.element.Element;

/** Checks the methods that a framework calls and expects to be void. */
final class VoidMethods {
    private static final String TESTABLE = "org.junit.platform.commons.annotation.Testable";
    private static final String TEST_FACTORY = "org.junit.jupiter.api.TestFactory";

    private final SourceFile file;
    private final Reporter report;

    VoidMethods(SourceFile file, Reporter report) {
        this.file = file;
        this.report = report;
    }

    /** Reports a method whose annotation has this adapter, and which makes no async body. */
    void refuse(MethodTree method, VoidAdapter adapter) {
        report.error(
                method,
                adapter.via() == null
                        ? "The @VoidAdapter of this method's annotation can't be used. Its via must name one method, declared"
                                + " as public static void name(Coroutine<Void> body)."
                        : "This method's annotation makes its body async code, and needs it to be void. Declare void, and"
                                + " write a plain return.");
    }

    /** Checks an {@code @Async} method, which returns something. */
    void checkIsNoTest(TreePath path) {
        Element method = file.symbol(path.getLeaf());
        if (VoidAdapter.findMeta(method, TESTABLE) != null && VoidAdapter.findMeta(method, TEST_FACTORY) == null) {
            report.warn(
                    path,
                    "skipped-test",
                    "JUnit skips a test that isn't void. Declare void, and replace @Async and @Test with @AsyncTest from"
                            + " dev.fermata:fermata-test, or only @Async with its @AsyncBody.");
        }
    }
}
