package dev.fermata.processor.check;

import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.CaseTree;
import com.sun.source.tree.CatchTree;
import com.sun.source.tree.ConditionalExpressionTree;
import com.sun.source.tree.ContinueTree;
import com.sun.source.tree.DoWhileLoopTree;
import com.sun.source.tree.EnhancedForLoopTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.ForLoopTree;
import com.sun.source.tree.IfTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.ReturnTree;
import com.sun.source.tree.SwitchExpressionTree;
import com.sun.source.tree.SwitchTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TryTree;
import com.sun.source.tree.UnaryTree;
import com.sun.source.tree.WhileLoopTree;
import com.sun.source.util.TreePath;
import dev.fermata.processor.source.Api;
import dev.fermata.processor.source.AsyncBody;
import dev.fermata.processor.source.Cases;
import dev.fermata.processor.source.ControlFlow;
import dev.fermata.processor.source.Intrinsic;
import dev.fermata.processor.source.SourceFile;
import dev.fermata.processor.source.Suspensions;
import dev.fermata.processor.source.Syntax;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javax.lang.model.element.ExecutableElement;
import org.jspecify.annotations.Nullable;

/** Warns where async code suspends while it holds a thread's lock, by following the paths through its body. */
final class HeldLocks {
    private final SourceFile file;
    private final Reporter report;
    private final Origins origins;

    HeldLocks(SourceFile file, Reporter report, Origins origins) {
        this.file = file;
        this.report = report;
        this.origins = origins;
    }

    void check(AsyncBody body) {
        if (!lockCalls(body.code()).isEmpty()) {
            new Flow(body).after(body.code(), LockState.START);
        }
    }

    private List<LockCall> lockCalls(Tree code) {
        List<LockCall> calls = new ArrayList<>();
        Syntax.walk(code, tree -> {
            LockCall call = LockCall.of(file, origins, tree);
            if (call != null) {
                calls.add(call);
            }
            return true;
        });
        return calls;
    }

    /** The state after code that runs out of sight, such as a helper's body. Only what it doesn't take itself counts. */
    private LockState afterReleasesIn(Tree code, LockState before) {
        List<LockCall> calls = lockCalls(code);
        LockState state = before;
        for (LockCall call : calls) {
            if (call.action() == LockCall.Action.RELEASE
                    && calls.stream()
                            .noneMatch(other -> other.action() != call.action()
                                    && other.lock().equals(call.lock()))) {
                state = state.release(call.lock());
            }
        }
        return state;
    }

    private record Branches(LockState whenTrue, LockState whenFalse) {}

    /** Where a jump goes. A return or a throw has no target. */
    private record Exit(@Nullable Tree target, boolean continues) {
        static final Exit OUT = new Exit(null, false);
    }

    private final class Flow {
        private final AsyncBody body;
        private final ControlFlow jumps;
        private final Set<Integer> warnedLines = new HashSet<>();
        private Map<Exit, LockState> exits = new LinkedHashMap<>();

        Flow(AsyncBody body) {
            this.body = body;
            this.jumps = new ControlFlow(file, body.code());
        }

        LockState after(@Nullable Tree tree, LockState before) {
            if (tree == null || Syntax.isOwnBody(tree) || !before.isReachable()) {
                return before;
            }
            LockState state = switch (tree.getKind()) {
                case METHOD_INVOCATION -> afterCall((MethodInvocationTree) tree, before);
                case IF -> {
                    IfTree choice = (IfTree) tree;
                    yield afterChoice(
                            choice.getCondition(), choice.getThenStatement(), choice.getElseStatement(), before);
                }
                case CONDITIONAL_EXPRESSION -> {
                    ConditionalExpressionTree choice = (ConditionalExpressionTree) tree;
                    yield afterChoice(
                            choice.getCondition(), choice.getTrueExpression(), choice.getFalseExpression(), before);
                }
                case CONDITIONAL_AND, CONDITIONAL_OR -> {
                    Branches both = branches((ExpressionTree) tree, before);
                    yield both.whenTrue.join(both.whenFalse);
                }
                case SWITCH -> {
                    SwitchTree choice = (SwitchTree) tree;
                    LockState selected = after(choice.getExpression(), before);
                    LockState end = afterCases(choice.getCases(), selected);
                    yield jumps.isExhaustive(choice) ? end : end.join(selected);
                }
                case SWITCH_EXPRESSION -> {
                    SwitchExpressionTree choice = (SwitchExpressionTree) tree;
                    yield afterCases(choice.getCases(), after(choice.getExpression(), before));
                }
                case WHILE_LOOP, DO_WHILE_LOOP, FOR_LOOP, ENHANCED_FOR_LOOP -> afterLoop(tree, before);
                case TRY -> afterTry((TryTree) tree, before);
                case BREAK, CONTINUE, YIELD, RETURN, THROW -> afterJump(tree, before);
                default -> afterAll(Syntax.children(tree), before);
            };
            return arrive(new Exit(tree, false), state);
        }

        private LockState afterAll(List<? extends Tree> trees, LockState before) {
            LockState state = before;
            for (Tree tree : trees) {
                state = after(tree, state);
            }
            return state;
        }

        private LockState afterCall(MethodInvocationTree call, LockState before) {
            LockState state = afterAll(Syntax.children(call), before);
            if (Intrinsic.of(file, call).suspends()) {
                suspendsAt(call, state);
                return state;
            }
            LockCall known = LockCall.of(file, origins, call);
            if (known != null) {
                return switch (known.action()) {
                    case TAKE -> state.take(known.lock());
                    case TRY -> state;
                    case RELEASE -> state.release(known.lock());
                };
            }
            if (state.anyHeld().isEmpty()) {
                return state;
            }
            // A helper may release it: one that is given the lock, or one whose body shows that it does.
            for (ExpressionTree argument : call.getArguments()) {
                String lock = LockCall.name(origins, argument);
                if (argument instanceof LambdaExpressionTree || argument instanceof MemberReferenceTree) {
                    state = Intrinsic.of(file, call) == Intrinsic.ASYNC ? state : afterReleasesIn(argument, state);
                } else if (state.holds(lock)) {
                    state = state.release(lock);
                }
            }
            Tree helper = origins.bodyOf(file.element(call));
            return helper == null ? state : afterReleasesIn(helper, state);
        }

        private LockState afterChoice(ExpressionTree condition, Tree first, @Nullable Tree second, LockState before) {
            Branches start = branches(condition, before);
            return after(first, start.whenTrue).join(after(second, start.whenFalse));
        }

        private Branches branches(@Nullable ExpressionTree condition, LockState before) {
            if (condition == null || file.isAlwaysTrue(condition)) {
                return new Branches(before, LockState.UNREACHABLE);
            }
            ExpressionTree tree = Syntax.skipParentheses(condition);
            if (tree.getKind() == Tree.Kind.LOGICAL_COMPLEMENT) {
                Branches inner = branches(((UnaryTree) tree).getExpression(), before);
                return new Branches(/* whenTrue= */ inner.whenFalse, /* whenFalse= */ inner.whenTrue);
            } else if (tree.getKind() == Tree.Kind.CONDITIONAL_AND) {
                Branches left = branches(((BinaryTree) tree).getLeftOperand(), before);
                Branches right = branches(((BinaryTree) tree).getRightOperand(), left.whenTrue);
                return new Branches(right.whenTrue, left.whenFalse.join(right.whenFalse));
            } else if (tree.getKind() == Tree.Kind.CONDITIONAL_OR) {
                Branches left = branches(((BinaryTree) tree).getLeftOperand(), before);
                Branches right = branches(((BinaryTree) tree).getRightOperand(), left.whenFalse);
                return new Branches(left.whenTrue.join(right.whenTrue), right.whenFalse);
            }
            LockState state = after(tree, before);
            ExpressionTree stored = origins.onlyValue(tree);
            LockCall call = LockCall.of(file, origins, stored == null ? tree : stored);
            // A flag that remembers a tryLock stays true after the unlock.
            boolean takes = call != null
                    && call.action() == LockCall.Action.TRY
                    && (stored == null || !state.knows(call.lock()));
            return new Branches(call != null && takes ? state.take(call.lock()) : state, state);
        }

        private LockState afterCases(List<? extends CaseTree> arms, LockState selected) {
            LockState end = LockState.UNREACHABLE;
            LockState falling = LockState.UNREACHABLE;
            for (CaseTree arm : arms) {
                if (Cases.hasArrow(arm)) {
                    end = end.join(after(arm.getBody(), selected));
                } else {
                    falling = afterAll(arm.getStatements(), selected.join(falling));
                }
            }
            return end.join(falling);
        }

        /** One pass is enough for a loop whose body releases what it takes. */
        private LockState afterLoop(Tree tree, LockState before) {
            Exit next = new Exit(tree, true);
            if (tree instanceof DoWhileLoopTree loop) {
                return branches(loop.getCondition(), arrive(next, after(loop.getStatement(), before))).whenFalse;
            } else if (tree instanceof WhileLoopTree loop) {
                Branches first = branches(loop.getCondition(), before);
                LockState end = arrive(next, after(loop.getStatement(), first.whenTrue));
                return first.whenFalse.join(branches(loop.getCondition(), end).whenFalse);
            } else if (tree instanceof ForLoopTree loop) {
                Branches first = branches(loop.getCondition(), afterAll(loop.getInitializer(), before));
                LockState end = afterAll(loop.getUpdate(), arrive(next, after(loop.getStatement(), first.whenTrue)));
                return first.whenFalse.join(branches(loop.getCondition(), end).whenFalse);
            }
            EnhancedForLoopTree loop = (EnhancedForLoopTree) tree;
            LockState start = after(loop.getExpression(), before);
            return start.join(arrive(next, after(loop.getStatement(), start)));
        }

        private LockState afterTry(TryTree attempt, LockState before) {
            Map<Exit, LockState> outer = exits;
            exits = new LinkedHashMap<>();
            LockState end = after(attempt.getBlock(), afterAll(attempt.getResources(), before));
            for (int i = attempt.getResources().size() - 1; i >= 0; i--) {
                Tree resource = attempt.getResources().get(i);
                exits.replaceAll((exit, state) -> afterClosing(resource, state));
                end = afterClosing(resource, end);
            }
            // An exception can come from any point of the block.
            LockState thrown = exits.values().stream().reduce(before.join(end), LockState::join);
            for (CatchTree handler : attempt.getCatches()) {
                end = end.join(after(handler.getBlock(), thrown));
            }
            Map<Exit, LockState> leaving = exits;
            exits = outer;
            leaving.merge(Exit.OUT, thrown, LockState::join);
            leaving.forEach((exit, state) -> leave(exit, after(attempt.getFinallyBlock(), state)));
            return after(attempt.getFinallyBlock(), end);
        }

        /** Closing a timeout never suspends, and {@code lock::unlock} makes a resource that releases. */
        private LockState afterClosing(Tree resource, LockState before) {
            if (Api.closesAsync(file, resource) && !Api.is(file.type(resource), Api.TIMEOUT)) {
                suspendsAt(resource, before);
            }
            return afterReleasesIn(resource, before);
        }

        private LockState afterJump(Tree jump, LockState before) {
            LockState state = afterAll(Syntax.children(jump), before);
            if (jump instanceof ReturnTree exit
                    && !body.kind().isBlock()
                    && Origins.alternatives(exit.getExpression()).stream().anyMatch(this::maySuspend)) {
                suspendsAt(jump, state);
            }
            leave(new Exit(jumps.target(jump), jump instanceof ContinueTree), state);
            return LockState.UNREACHABLE;
        }

        private boolean maySuspend(ExpressionTree returned) {
            boolean hasFailed = returned instanceof MethodInvocationTree
                    && file.element(returned) instanceof ExecutableElement method
                    && method.getSimpleName().toString().startsWith("failed")
                    && Functions.belongsTo(file, method, List.of(Api.ASYNCIO, Api.COMPLETABLE_FUTURE));
            return !hasFailed && !Suspensions.isFinished(file, body, returned);
        }

        private void leave(Exit exit, LockState state) {
            exits.merge(exit, state, LockState::join);
        }

        private LockState arrive(Exit exit, LockState state) {
            LockState jumped = exits.remove(exit);
            return jumped == null ? state : state.join(jumped);
        }

        private void suspendsAt(Tree tree, LockState state) {
            Optional<String> held = state.anyHeld();
            if (held.isPresent() && warnedLines.add(file.line(tree))) {
                report.warn(
                        TreePath.getPath(body.path(), tree),
                        "lock-across-await",
                        "This suspends while " + held.get()
                                + " is locked. A thread's lock doesn't keep out the loop's other"
                                + " tasks, or else it blocks them all. Unlock it first, or use an AsyncLock.");
            }
        }
    }
}
