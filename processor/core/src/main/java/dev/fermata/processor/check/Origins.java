package dev.fermata.processor.check;

import com.sun.source.tree.AnnotationTree;
import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.ReturnTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TypeCastTree;
import com.sun.source.tree.VariableTree;
import dev.fermata.processor.source.SourceFile;
import dev.fermata.processor.source.Suspensions;
import dev.fermata.processor.source.Syntax;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.VariableElement;
import org.jspecify.annotations.Nullable;

/** Where values come from and whether variables are read, as far as one top-level class shows. */
final class Origins {
    private final SourceFile file;
    private final Tree topLevelClass;
    private @Nullable Index index;

    /**
     * @param values all that is stored in each variable, and returned by each method that can't be overridden
     * @param reads where each variable is named other than to assign it
     */
    private record Index(
            Map<Element, List<ExpressionTree>> values, Map<Element, Tree> bodies, Map<Element, List<Tree>> reads) {}

    Origins(SourceFile file, Tree topLevelClass) {
        this.file = file;
        this.topLevelClass = topLevelClass;
    }

    List<Tree> reads(Element local) {
        return index().reads.getOrDefault(local, List.of());
    }

    /** The one value of a local that this tree alone reads; otherwise the tree itself. */
    ExpressionTree valueReadOnlyAt(ExpressionTree tree) {
        ExpressionTree stored = onlyValue(tree);
        return stored != null && reads(file.symbol(tree)).size() == 1 ? stored : tree;
    }

    /** The body of a method of this class; null for any other. */
    @Nullable
    Tree bodyOf(@Nullable Element method) {
        return index().bodies.get(method);
    }

    /** The one value of a local that is assigned in one place; null for any other tree. */
    @Nullable
    ExpressionTree onlyValue(ExpressionTree tree) {
        Element local = tree instanceof IdentifierTree ? file.element(tree) : null;
        if (local == null || local.getKind() != ElementKind.LOCAL_VARIABLE) {
            return null;
        }
        List<ExpressionTree> values = index().values.getOrDefault(local, List.of());
        return values.size() == 1 ? Syntax.skipParentheses(values.get(0)) : null;
    }

    /** Whether the test holds for the expression, or for one whose value can reach it. */
    boolean any(ExpressionTree start, Predicate<ExpressionTree> test) {
        return any(start, test, tree -> false);
    }

    /** The same, where the value of an accepted {@code new} counts as that of its arguments. */
    boolean any(ExpressionTree start, Predicate<ExpressionTree> test, Predicate<NewClassTree> isWrapper) {
        Set<Tree> seen = new HashSet<>();
        Deque<ExpressionTree> pending = new ArrayDeque<>(List.of(start));
        while (!pending.isEmpty()) {
            for (ExpressionTree tree : alternatives(pending.remove())) {
                if (seen.add(tree)) {
                    if (test.test(tree)) {
                        return true;
                    }
                    pending.addAll(
                            tree instanceof NewClassTree made && isWrapper.test(made)
                                    ? made.getArguments()
                                    : sources(tree));
                }
            }
        }
        return false;
    }

    private List<? extends ExpressionTree> sources(ExpressionTree tree) {
        if (tree instanceof AssignmentTree assignment) {
            return List.of(assignment.getExpression());
        }
        Element symbol = file.element(tree);
        if (tree instanceof MethodInvocationTree call && symbol instanceof ExecutableElement method) {
            List<ExpressionTree> passed = PassThroughMethods.passedThrough(file, call, method);
            if (!passed.isEmpty()) {
                return passed;
            }
        }
        return index().values.getOrDefault(symbol, List.of());
    }

    /** The expressions that can be this one's value, without parentheses, casts, conditionals and switches. */
    static List<ExpressionTree> alternatives(ExpressionTree expression) {
        List<ExpressionTree> found = new ArrayList<>();
        Deque<ExpressionTree> pending = new ArrayDeque<>(List.of(expression));
        while (!pending.isEmpty()) {
            ExpressionTree tree = Syntax.skipParentheses(pending.remove());
            List<ExpressionTree> inner =
                    tree instanceof TypeCastTree cast ? List.of(cast.getExpression()) : Suspensions.branches(tree);
            if (inner.isEmpty()) {
                found.add(tree);
            }
            pending.addAll(inner);
        }
        return found;
    }

    /** What stands before the dot of a call or the colons of a method reference, if anything. */
    static @Nullable ExpressionTree receiver(Tree use) {
        if (use instanceof MethodInvocationTree call && call.getMethodSelect() instanceof MemberSelectTree select) {
            return Syntax.skipParentheses(select.getExpression());
        }
        return use instanceof MemberReferenceTree reference
                ? Syntax.skipParentheses(reference.getQualifierExpression())
                : null;
    }

    /** Most classes never ask, so it is built on demand. */
    private Index index() {
        if (index == null) {
            Index built = new Index(new HashMap<>(), new HashMap<>(), new HashMap<>());
            Set<Tree> assigned = new HashSet<>();
            Syntax.walk(topLevelClass, tree -> {
                if (tree instanceof VariableTree variable) {
                    addValue(built, variable, variable.getInitializer());
                } else if (tree instanceof AssignmentTree assignment) {
                    ExpressionTree target = Syntax.skipParentheses(assignment.getVariable());
                    assigned.add(target);
                    addValue(built, target, assignment.getExpression());
                } else if (tree instanceof MethodTree method && method.getBody() != null) {
                    addMethod(built, method);
                } else if (tree instanceof IdentifierTree
                        && !assigned.contains(tree)
                        && file.element(tree) instanceof VariableElement variable) {
                    built.reads
                            .computeIfAbsent(variable, key -> new ArrayList<>())
                            .add(tree);
                }
                return !(tree instanceof AnnotationTree);
            });
            index = built;
        }
        return index;
    }

    private void addMethod(Index built, MethodTree method) {
        Element symbol = file.element(method);
        if (symbol == null) {
            return;
        }
        built.bodies.put(symbol, method.getBody());
        if (Stream.of(Modifier.PRIVATE, Modifier.STATIC, Modifier.FINAL).anyMatch(symbol.getModifiers()::contains)
                || Objects.requireNonNull(symbol.getEnclosingElement())
                        .getModifiers()
                        .contains(Modifier.FINAL)) {
            Syntax.walk(method.getBody(), tree -> {
                if (tree instanceof ReturnTree exit) {
                    addValue(built, method, exit.getExpression());
                }
                return !Syntax.isOwnBody(tree);
            });
        }
    }

    private void addValue(Index built, Tree holder, @Nullable ExpressionTree value) {
        Element symbol = value == null ? null : file.element(holder);
        if (symbol != null) {
            built.values.computeIfAbsent(symbol, key -> new ArrayList<>()).add(value);
        }
    }
}
