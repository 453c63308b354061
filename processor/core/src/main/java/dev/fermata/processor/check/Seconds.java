package dev.fermata.processor.check;

import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import dev.fermata.processor.source.SourceFile;
import dev.fermata.processor.source.Suspensions;
import dev.fermata.processor.source.Syntax;
import java.util.Set;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.type.TypeKind;

/** Warns of a number of seconds that looks like one of milliseconds. */
final class Seconds {
    /** The runtime's classes have no names for their parameters, but each {@code double} of these is seconds. */
    private static final Set<String> METHODS = Set.of("after", "sleep", "waitFor");

    private static final long SUSPECT = 100;

    private final SourceFile file;
    private final Reporter report;

    Seconds(SourceFile file, Reporter report) {
        this.file = file;
        this.report = report;
    }

    void check(TreePath path) {
        MethodInvocationTree call = (MethodInvocationTree) path.getLeaf();
        if (METHODS.contains(Syntax.lastName(call.getMethodSelect()))
                && file.element(call) instanceof ExecutableElement method
                && Functions.owner(method).getQualifiedName().toString().startsWith("dev.fermata.")) {
            for (int i = 0; i < method.getParameters().size(); i++) {
                if (method.getParameters().get(i).asType().getKind() == TypeKind.DOUBLE) {
                    checkArgument(path, call.getArguments().get(i));
                }
            }
        }
    }

    private void checkArgument(TreePath call, ExpressionTree argument) {
        ExpressionTree tree = Syntax.skipParentheses(argument);
        Suspensions.branches(tree).forEach(branch -> checkArgument(call, branch));
        if ((tree.getKind() == Tree.Kind.INT_LITERAL || tree.getKind() == Tree.Kind.LONG_LITERAL)
                && ((LiteralTree) tree).getValue() instanceof Number number
                && number.longValue() >= SUSPECT) {
            report.warn(
                    new TreePath(call, tree),
                    "long-seconds",
                    "This is " + number + " seconds, not milliseconds. Write Duration.ofMillis(" + file.text(tree)
                            + ") for those, or " + number + ".0 for seconds.");
        } else if (tree instanceof MethodInvocationTree millis
                && Syntax.lastName(millis.getMethodSelect()).equals("toMillis")) {
            report.warn(
                    new TreePath(call, tree), "long-seconds", "This takes seconds, not milliseconds. Pass a Duration.");
        }
    }
}
