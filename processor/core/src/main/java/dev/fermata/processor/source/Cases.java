package dev.fermata.processor.source;

import com.sun.source.tree.BindingPatternTree;
import com.sun.source.tree.CaseTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The parts of a {@code case}. Java 17's API has no names for those that came with patterns. */
public final class Cases {
    private Cases() {}

    public static boolean hasArrow(CaseTree arm) {
        return arm.getCaseKind() == CaseTree.CaseKind.RULE;
    }

    /** What follows the arrow or the colon. */
    public static List<? extends Tree> body(CaseTree arm) {
        return hasArrow(arm) ? List.of(arm.getBody()) : arm.getStatements();
    }

    public static List<Tree> labels(CaseTree arm) {
        return ((List<?>) get(arm, "getLabels")).stream().map(Tree.class::cast).toList();
    }

    public static @Nullable ExpressionTree guard(CaseTree arm) {
        return hasPattern(arm) && Runtime.version().feature() >= 21 ? (ExpressionTree) get(arm, "getGuard") : null;
    }

    /** Whether the expression is all of a case's label. */
    public static boolean isLabel(TreePath expression) {
        Tree parent = Syntax.outsideParentheses(expression).getLeaf();
        return parent.getKind().name().equals("CONSTANT_CASE_LABEL")
                || (parent instanceof CaseTree arm
                        && arm.getExpressions().stream()
                                .map(Syntax::skipParentheses)
                                .anyMatch(expression.getLeaf()::equals));
    }

    public static boolean hasPattern(CaseTree arm) {
        return labels(arm).stream().anyMatch(label -> label.getKind().name().contains("PATTERN"));
    }

    public static boolean isDefault(CaseTree arm) {
        return labels(arm).stream().anyMatch(label -> label.getKind().name().equals("DEFAULT_CASE_LABEL"));
    }

    public static boolean takesNull(CaseTree arm) {
        return arm.getExpressions().stream().anyMatch(label -> label.getKind() == Tree.Kind.NULL_LITERAL);
    }

    /** Whether the case takes whatever the ones before it have left. */
    public static boolean takesRest(SourceFile file, CaseTree arm, ExpressionTree selector) {
        if (!hasPattern(arm)) {
            return isDefault(arm);
        }
        var types = file.types();
        return file.isAlwaysTrue(guard(arm))
                && labels(arm).stream()
                        .flatMap(label -> Syntax.children(label).stream())
                        .anyMatch(pattern -> pattern instanceof BindingPatternTree
                                && types.isAssignable(
                                        types.erasure(file.type(selector)), types.erasure(file.type(pattern))));
    }

    private static Object get(CaseTree arm, String method) {
        try {
            return CaseTree.class.getMethod(method).invoke(arm);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }
}
