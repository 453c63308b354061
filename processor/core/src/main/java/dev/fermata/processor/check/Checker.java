package dev.fermata.processor.check;

import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.CatchTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompoundAssignmentTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ReturnTree;
import com.sun.source.tree.SynchronizedTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TryTree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import dev.fermata.processor.source.Api;
import dev.fermata.processor.source.AsyncBody;
import dev.fermata.processor.source.Intrinsic;
import dev.fermata.processor.source.SourceFile;
import dev.fermata.processor.source.Suspensions;
import dev.fermata.processor.source.Syntax;
import dev.fermata.processor.source.VoidAdapter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Walks one top-level class, shows each tree to the checks that judge it, and finds the async code. */
public final class Checker {
    private final SourceFile file;
    private final Placement placement;
    private final Adapters adapters;
    private final VoidMethods voidMethods;
    private final FrameworkMethods frameworks;
    private final Emits emits;
    private final Scopes scopes;
    private final Losses plainLosses;
    private final Losses asyncLosses;
    private final ReturnedFailures failures;
    private final Seconds seconds;
    private final Catches catches;
    private final BlockingCalls blocking;
    private final HeldLocks locks;
    private final List<AsyncBody> outermost = new ArrayList<>();

    /** The checks for work that never runs, which are stricter in async code. */
    private record Losses(DroppedWork drops, WorkInStrings joins, MappedWork mappings) {
        static Losses of(SourceFile file, Reporter report, Origins origins, TestIdioms tests, boolean isInAsyncCode) {
            LazyWorkSources makers = new LazyWorkSources(file, tests, isInAsyncCode);
            return new Losses(
                    new DroppedWork(file, report, origins, tests, makers),
                    new WorkInStrings(file, report, origins, makers),
                    new MappedWork(file, report, origins, makers));
        }
    }

    private Checker(SourceFile file, Tree topLevelClass) {
        Reporter report = new Reporter(file);
        Origins origins = new Origins(file, topLevelClass);
        TestIdioms tests = new TestIdioms(file, origins);
        this.file = file;
        this.placement = new Placement(file, report);
        this.adapters = new Adapters(file, report);
        this.voidMethods = new VoidMethods(file, report);
        this.frameworks = new FrameworkMethods(file, report);
        this.emits = new Emits(file, report);
        this.scopes = new Scopes(file, report, origins);
        this.plainLosses = Losses.of(file, report, origins, tests, false);
        this.asyncLosses = Losses.of(file, report, origins, tests, true);
        this.failures = new ReturnedFailures(file, report, origins);
        this.seconds = new Seconds(file, report);
        this.catches = new Catches(file, report);
        this.blocking = new BlockingCalls(file, report, origins, tests);
        this.locks = new HeldLocks(file, report, origins);
    }

    /** Checks the class, and gives its async bodies, without those inside other ones. */
    public static List<AsyncBody> check(SourceFile file, TreePath topLevelClass) {
        Checker checker = new Checker(file, topLevelClass.getLeaf());
        checker.new Scanner().scan(topLevelClass, Place.OUTSIDE);
        return checker.outermost;
    }

    private final class Scanner extends TreePathScanner<@Nullable Void, Place> {
        @Override
        public @Nullable Void visitClass(ClassTree tree, Place place) {
            frameworks.checkInherited(tree);
            return super.visitClass(tree, place.inClass());
        }

        @Override
        public @Nullable Void visitMethod(MethodTree tree, Place place) {
            adapters.checkDeclaration(tree);
            frameworks.check(tree);
            VoidAdapter taker = AsyncBody.voidAdapterOf(file, tree);
            if (taker == null && (tree.getBody() == null || !Api.isAsync(file, tree))) {
                return super.visitMethod(tree, place);
            }
            AsyncBody body = found(getCurrentPath(), place);
            if (body == null && taker != null) {
                voidMethods.refuse(tree, taker);
            } else if (body == null) {
                adapters.refuseReturnType(tree);
            } else if (body.adapter() != null) {
                adapters.checkReturnType(tree, body.adapter());
            }
            if (body != null && taker == null) {
                voidMethods.checkIsNoTest(getCurrentPath());
            }
            placement.checkDeclaration(tree);
            return super.visitMethod(tree, place.inAsync(body));
        }

        @Override
        public @Nullable Void visitLambdaExpression(LambdaExpressionTree tree, Place place) {
            TreePath call = Syntax.outsideParentheses(getCurrentPath());
            AsyncBody body = call.getLeaf() instanceof MethodInvocationTree ? found(call, place) : null;
            if (body == null) {
                drops(place).checkLambda(getCurrentPath());
                losses(place).mappings.check(getCurrentPath());
                return super.visitLambdaExpression(
                        tree, place.inPlainLambda(place.isOnLoop() && Functions.runsInPlace(file, getCurrentPath())));
            }
            if (tree.getBody() instanceof ExpressionTree value) {
                asyncLosses.drops.checkBlockValue(getCurrentPath(), value);
            }
            return super.visitLambdaExpression(tree, place.inAsync(body));
        }

        @Override
        public @Nullable Void visitSynchronized(SynchronizedTree tree, Place place) {
            scan(tree.getExpression(), place);
            return scan(tree.getBlock(), place.inSynchronized());
        }

        @Override
        public @Nullable Void visitMethodInvocation(MethodInvocationTree tree, Place place) {
            switch (Intrinsic.of(file, tree)) {
                case AWAIT -> {
                    placement.checkSuspension(getCurrentPath(), "await", place);
                    adapters.checkAwait(tree);
                }
                case AWAIT_EACH -> placement.checkAwaitEach(getCurrentPath(), place);
                case ASYNC -> {
                    if (adapters.checkBuilder(tree)) {
                        placement.checkAsyncCall(tree);
                    }
                }
                case EMIT -> {
                    AsyncBody generator = placement.checkEmit(getCurrentPath(), place);
                    if (generator != null) {
                        emits.checkEmit(getCurrentPath(), generator);
                        scopes.check(getCurrentPath(), generator);
                    }
                }
                default -> {
                    seconds.check(getCurrentPath());
                    losses(place).joins.check(getCurrentPath());
                    if (place.isOnLoop()) {
                        blocking.check(getCurrentPath());
                    }
                }
            }
            return super.visitMethodInvocation(tree, place);
        }

        @Override
        public @Nullable Void visitBinary(BinaryTree tree, Place place) {
            losses(place).joins.check(getCurrentPath());
            return super.visitBinary(tree, place);
        }

        @Override
        public @Nullable Void visitCompoundAssignment(CompoundAssignmentTree tree, Place place) {
            losses(place).joins.check(getCurrentPath());
            return super.visitCompoundAssignment(tree, place);
        }

        @Override
        public @Nullable Void visitMemberReference(MemberReferenceTree tree, Place place) {
            placement.checkReference(tree);
            drops(place).checkReference(getCurrentPath());
            losses(place).mappings.check(getCurrentPath());
            if (place.isOnLoop() && Functions.runsInPlace(file, getCurrentPath())) {
                blocking.check(getCurrentPath());
            }
            return super.visitMemberReference(tree, place);
        }

        @Override
        public @Nullable Void visitExpressionStatement(ExpressionStatementTree tree, Place place) {
            drops(place).checkStatement(new TreePath(getCurrentPath(), tree.getExpression()));
            return super.visitExpressionStatement(tree, place);
        }

        @Override
        public @Nullable Void visitVariable(VariableTree tree, Place place) {
            if (tree.getInitializer() != null) {
                drops(place).checkStore(getCurrentPath(), tree, tree.getInitializer());
            }
            return super.visitVariable(tree, place);
        }

        @Override
        public @Nullable Void visitReturn(ReturnTree tree, Place place) {
            ExpressionTree value = tree.getExpression();
            AsyncBody body = place.body();
            if (body != null && value != null) {
                if (body.kind().isBlock()) {
                    asyncLosses.drops.checkBlockValue(getCurrentPath(), value);
                } else if (!Suspensions.isFinished(file, body, value)) {
                    failures.check(getCurrentPath(), value, body);
                    placement.checkSuspension(getCurrentPath(), "This return, which awaits what it is given,", place);
                    if (body.kind() == AsyncBody.Kind.GENERATOR) {
                        scopes.check(getCurrentPath(), body);
                    }
                }
            }
            return super.visitReturn(tree, place);
        }

        @Override
        public @Nullable Void visitTry(TryTree tree, Place place) {
            boolean isPlain = place.zone() == Place.Zone.PLAIN || place.zone() == Place.Zone.PLAIN_LAMBDA;
            for (Tree resource : tree.getResources()) {
                if (Api.closesAsync(file, resource) && !(isPlain && Api.closesInPlainCode(file, resource))) {
                    placement.checkSuspension(
                            new TreePath(getCurrentPath(), resource),
                            "An AsyncCloseable resource, whose closing awaits,",
                            place);
                }
            }
            return super.visitTry(tree, place);
        }

        @Override
        public @Nullable Void visitCatch(CatchTree tree, Place place) {
            AsyncBody body = place.body();
            if (body != null) {
                catches.check(getCurrentPath(), body);
            }
            return super.visitCatch(tree, place);
        }
    }

    private DroppedWork drops(Place place) {
        return losses(place).drops;
    }

    private Losses losses(Place place) {
        return place.isNested() ? asyncLosses : plainLosses;
    }

    private @Nullable AsyncBody found(TreePath path, Place place) {
        AsyncBody body = AsyncBody.at(file, path);
        if (body != null) {
            locks.check(body);
            if (!place.isNested()) {
                outermost.add(body);
            }
        }
        return body;
    }
}
