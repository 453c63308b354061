package dev.fermata.processor.check;

import com.sun.source.tree.CatchTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.ThrowTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TryTree;
import com.sun.source.tree.UnionTypeTree;
import com.sun.source.util.TreePath;
import dev.fermata.processor.source.Api;
import dev.fermata.processor.source.AsyncBody;
import dev.fermata.processor.source.SourceFile;
import dev.fermata.processor.source.Suspensions;
import dev.fermata.processor.source.Syntax;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;

/** Warns of async code that is legal but probably wrong. */
final class Hazards {
    private static final String SLEEP = "await(sleep(...))";
    private static final String FUTURE = "await(...) on the future";
    private static final String THREAD = "await(toThread(...))";

    private record Blocker(String owner, List<String> methods, String instead) {}

    private static final List<Blocker> BLOCKERS = List.of(
            new Blocker("java.lang.Thread", List.of("sleep"), SLEEP),
            new Blocker("java.lang.Thread", List.of("join"), THREAD),
            new Blocker("java.lang.Object", List.of("wait"), "an AsyncEvent"),
            new Blocker("java.lang.Process", List.of("waitFor"), "await(process.onExit())"),
            new Blocker("java.net.ServerSocket", List.of("accept"), "Tcp.listen"),
            new Blocker("java.net.http.HttpClient", List.of("send"), "await(client.sendAsync(...))"),
            new Blocker("java.util.concurrent.TimeUnit", List.of("sleep"), SLEEP),
            new Blocker("java.util.concurrent.Future", List.of("get", "join"), FUTURE),
            new Blocker("java.util.concurrent.BlockingQueue", List.of("put", "take"), "an AsyncQueue"),
            new Blocker("java.util.concurrent.CountDownLatch", List.of("await"), "an AsyncEvent"),
            new Blocker("java.util.concurrent.CyclicBarrier", List.of("await"), THREAD),
            new Blocker(
                    "java.util.concurrent.Semaphore",
                    List.of("acquire", "acquireUninterruptibly"),
                    "an AsyncSemaphore"),
            new Blocker(
                    "java.util.concurrent.ExecutorService",
                    List.of("awaitTermination", "invokeAll", "invokeAny"),
                    THREAD),
            new Blocker("java.util.concurrent.locks.Condition", List.of("await", "awaitNanos"), "an AsyncEvent"),
            new Blocker("java.util.concurrent.locks.LockSupport", List.of("park", "parkNanos", "parkUntil"), SLEEP));

    private final SourceFile file;
    private final Reporter report;
    private final Map<AsyncBody, Suspensions> suspensions = new HashMap<>();

    Hazards(SourceFile file, Reporter report) {
        this.file = file;
        this.report = report;
    }

    void checkCall(TreePath path) {
        MethodInvocationTree call = (MethodInvocationTree) path.getLeaf();
        String name = Syntax.lastName(call.getMethodSelect());
        for (Blocker blocker : BLOCKERS) {
            if (blocker.methods.contains(name)) {
                ExecutableElement method = (ExecutableElement) file.symbol(call);
                TypeElement owner = (TypeElement) Objects.requireNonNull(method.getEnclosingElement());
                DeclaredType known = Api.asSuper(file, owner.asType(), blocker.owner);
                if (known != null && isWellKnown(method, owner, known.asElement())) {
                    report.warn(
                            path,
                            "blocking-call",
                            owner.getSimpleName() + "." + name + " blocks the loop, and with it every other task. Use "
                                    + blocker.instead + " instead.");
                    return;
                }
            }
        }
    }

    /** Whether it is the JDK's method or overrides one, rather than a subclass's overload. */
    private boolean isWellKnown(ExecutableElement method, TypeElement owner, Element known) {
        return owner.getQualifiedName().toString().startsWith("java.")
                || ElementFilter.methodsIn(known.getEnclosedElements()).stream()
                        .anyMatch(inherited -> file.elements().overrides(method, inherited, owner));
    }

    void checkCatch(TreePath path, AsyncBody body) {
        CatchTree handler = (CatchTree) path.getLeaf();
        TryTree attempt = (TryTree) path.getParentPath().getLeaf();
        boolean isFirstToTake = attempt.getCatches().stream()
                .filter(other -> takes(other, true))
                .findFirst()
                .filter(handler::equals)
                .isPresent();
        if (isFirstToTake && !hasThrow(handler) && (takes(handler, false) || canSuspend(attempt, body))) {
            report.warn(
                    path,
                    "swallowed-cancellation",
                    "This catch takes CancelledError and never throws, so the task lives on after a cancel or a timeout."
                            + " Rethrow it, catch Exception, or clean up in finally.");
        }
    }

    private boolean canSuspend(TryTree attempt, AsyncBody body) {
        Suspensions awaits = suspensions.computeIfAbsent(body, key -> new Suspensions(file, key));
        return awaits.in(attempt.getBlock()) || awaits.inAny(attempt.getResources());
    }

    private boolean takes(CatchTree handler, boolean evenAsSupertype) {
        Tree caught = handler.getParameter().getType();
        List<? extends Tree> types =
                caught instanceof UnionTypeTree union ? union.getTypeAlternatives() : List.of(caught);
        for (Tree tree : types) {
            TypeMirror type = file.type(tree);
            if (Api.is(type, Api.CANCELLED_ERROR)
                    || (evenAsSupertype && (Api.is(type, "java.lang.Error") || Api.is(type, "java.lang.Throwable")))) {
                return true;
            }
        }
        return false;
    }

    private static boolean hasThrow(Tree tree) {
        return tree instanceof ThrowTree
                || (!Syntax.isOwnBody(tree) && Syntax.children(tree).stream().anyMatch(Hazards::hasThrow));
    }
}
