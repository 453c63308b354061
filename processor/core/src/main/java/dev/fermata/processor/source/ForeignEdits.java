package dev.fermata.processor.source;

import com.sun.source.tree.BlockTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds where another tool, such as Lombok, has changed a member's tree. Generated code is made from the text, which
 * would lose those changes without a word.
 */
public final class ForeignEdits {
    private static final Pattern VAL = Pattern.compile("(?<![@\\w.])(?:lombok\\.)?val(?=\\s)");

    private final SourceFile file;

    public ForeignEdits(SourceFile file) {
        this.file = file;
    }

    /** The checks that {@code @NonNull} parameters have added to a method. They stay in front of its new body. */
    public List<? extends StatementTree> parameterChecks(Tree member) {
        if (!(member instanceof MethodTree method)) {
            return List.of();
        }
        return method.getBody().getStatements().stream()
                .filter(statement -> method.getParameters().stream().anyMatch(parameter -> isIn(statement, parameter)))
                .toList();
    }

    /** Reads each {@code val} in the member as {@code var}, since Lombok has finished by the time it is compiled again. */
    public void replaceVal(Tree member) {
        Syntax.walk(member, tree -> {
            if (tree instanceof VariableTree variable && isVal(variable)) {
                Matcher val = VAL.matcher(file.text()).region(file.lineStart(file.line(tree)), file.end(tree));
                while (val.find()) {
                    if (file.text()
                            .substring(val.end(), file.end(tree))
                            .strip()
                            .startsWith(variable.getName().toString())) {
                        file.overwrite(val.start(), " ".repeat(val.end() - val.start() - 3) + "var");
                    }
                }
            }
            return true;
        });
    }

    private boolean isVal(VariableTree variable) {
        return variable.getModifiers().getAnnotations().stream()
                .anyMatch(annotation -> Api.isNamed(file.element(annotation.getAnnotationType()), "lombok.val"));
    }

    /** The first statement or method in the member that its text doesn't have, other than the parameter checks. */
    public @Nullable Tree firstAddition(Tree member) {
        return firstAddition(member, parameterChecks(member));
    }

    private @Nullable Tree firstAddition(Tree parent, List<? extends Tree> allowed) {
        for (Tree child : Syntax.children(parent)) {
            if (allowed.contains(child) || isJavacs(child)) {
                continue;
            }
            Tree found = isAdded(child, parent) ? child : firstAddition(child, allowed);
            if (found != null) {
                return found;
            }
        }
        return null;
    }

    /** Added trees have no position, or that of the annotation that asked for them. */
    private boolean isAdded(Tree tree, Tree parent) {
        if (tree instanceof VariableTree || !(tree instanceof StatementTree || tree instanceof MethodTree)) {
            return false;
        }
        if (!file.isWritten(tree) || (parent instanceof BlockTree && !isIn(tree, parent))) {
            return true;
        }
        boolean isDeclaration = tree instanceof ClassTree || tree instanceof MethodTree;
        return isDeclaration
                ? "};".indexOf(file.text().charAt(file.end(tree) - 1)) < 0
                : file.text().charAt(file.start(tree)) == '@';
    }

    /** An implicit constructor or {@code super()}. */
    private boolean isJavacs(Tree tree) {
        boolean isConstructor = tree instanceof MethodTree method && method.getReturnType() == null;
        boolean isSuperCall = tree instanceof ExpressionStatementTree statement
                && statement.getExpression() instanceof MethodInvocationTree call
                && Syntax.lastName(call.getMethodSelect()).equals("super");
        return (isConstructor || isSuperCall) && !file.isWritten(tree);
    }

    private boolean isIn(Tree inner, Tree outer) {
        return file.start(outer) <= file.start(inner) && file.start(inner) < file.end(outer);
    }
}
