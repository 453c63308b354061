package dev.fermata.processor.check;

import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import dev.fermata.processor.source.Api;
import dev.fermata.processor.source.SourceFile;
import dev.fermata.processor.source.Syntax;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.util.ElementFilter;

/** Warns of a call that blocks the loop's thread. */
final class BlockingCalls {
    private static final List<String> READERS = List.of("java.io.InputStream", "java.io.Reader", "java.util.Scanner");
    private static final List<String> SLOW_SOURCES = List.of("java.net.Socket", "java.lang.Process", "java.io.Console");

    private final SourceFile file;
    private final Reporter report;
    private final Origins origins;
    private final TestIdioms tests;
    private final Map<String, List<BlockingMethod>> byName = new HashMap<>();

    BlockingCalls(SourceFile file, Reporter report, Origins origins, TestIdioms tests) {
        this.file = file;
        this.report = report;
        this.origins = origins;
        this.tests = tests;
    }

    /** Checks a call or a method reference that runs on a loop. */
    void check(TreePath path) {
        Tree use = path.getLeaf();
        String name = Syntax.lastName(use instanceof MethodInvocationTree call ? call.getMethodSelect() : use);
        for (BlockingMethod blocker : byName.computeIfAbsent(name, BlockingCalls::named)) {
            if (file.element(use) instanceof ExecutableElement method
                    && isWellKnown(method, blocker)
                    && blocks(path, method, blocker)
                    && !tests.isOnProxy(use)) {
                report.warn(
                        path,
                        "blocking-call",
                        Functions.owner(method).getSimpleName() + "." + name
                                + " blocks the loop, and with it every other task. Use " + blocker.instead()
                                + " instead.");
                return;
            }
        }
    }

    private static List<BlockingMethod> named(String name) {
        return BlockingMethod.ALL.stream()
                .filter(blocker -> blocker.names().matcher(name).matches())
                .toList();
    }

    /** Whether it is the library's method or overrides one, rather than a subclass's overload. */
    private boolean isWellKnown(ExecutableElement method, BlockingMethod blocker) {
        TypeElement owner = Functions.owner(method);
        DeclaredType known = Api.asSuper(file, owner.asType(), blocker.owner());
        return known != null
                && (owner.equals(known.asElement())
                        || owner.getQualifiedName().toString().startsWith("java.")
                        || ElementFilter.methodsIn(known.asElement().getEnclosedElements()).stream()
                                .anyMatch(inherited -> file.elements().overrides(method, inherited, owner)));
    }

    private boolean blocks(TreePath path, ExecutableElement method, BlockingMethod blocker) {
        ExpressionTree receiver = Origins.receiver(path.getLeaf());
        return switch (blocker.when()) {
            case ALWAYS ->
                !(BlockingMethod.FUTURES.contains(blocker.owner())
                        && (FinishedFutures.isFinished(file, path) || AwaitedFutures.isFinished(file, path)));
            case TIMED -> waits(path.getLeaf(), method);
            case SLOW_INPUT ->
                receiver != null
                        && origins.any(receiver, this::isSlowInput, made -> Api.isAny(file, file.type(made), READERS));
        };
    }

    /** Whether the method ends in an amount and a {@code TimeUnit}, and the amount isn't plainly zero. */
    private boolean waits(Tree use, ExecutableElement method) {
        int count = method.getParameters().size();
        if (count < 2 || !Api.is(method.getParameters().get(count - 1).asType(), "java.util.concurrent.TimeUnit")) {
            return false;
        }
        return !(use instanceof MethodInvocationTree call
                && file.facts().constantValue(call.getArguments().get(count - 2)) instanceof Number amount
                && amount.longValue() <= 0);
    }

    private boolean isSlowInput(ExpressionTree tree) {
        Element symbol = file.element(tree);
        if (tree instanceof MethodInvocationTree && symbol instanceof ExecutableElement method) {
            return Functions.belongsTo(file, method, SLOW_SOURCES) && Api.isAny(file, method.getReturnType(), READERS);
        }
        return symbol instanceof VariableElement
                && symbol.getSimpleName().contentEquals("in")
                && Api.isNamed(symbol.getEnclosingElement(), "java.lang.System");
    }
}
