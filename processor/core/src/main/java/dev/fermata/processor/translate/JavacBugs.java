package dev.fermata.processor.translate;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.NewArrayTree;
import com.sun.source.tree.SwitchExpressionTree;
import com.sun.source.tree.SynchronizedTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import dev.fermata.processor.ir.Code;
import dev.fermata.processor.source.CaptureBug;
import dev.fermata.processor.source.Cases;
import dev.fermata.processor.source.SourceFile;
import dev.fermata.processor.source.Syntax;
import dev.fermata.processor.source.Typing;
import java.util.List;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.VariableElement;
import org.jspecify.annotations.Nullable;

/** Edits that keep async code clear of bugs that javac has only where generated code puts it. */
final class JavacBugs {
    private final BodyFacts facts;
    private final SourceFile file;

    /** What to insert before and after the edits inside a tree. */
    record Wrapping(List<Edit> before, List<Edit> after) {
        static final Wrapping NONE = new Wrapping(List.of(), List.of());
    }

    JavacBugs(BodyFacts facts) {
        this.facts = facts;
        this.file = facts.file;
    }

    /** javac 17 crashes on a case label in a local class that names a constant of the lambda around it. */
    @Nullable
    Code constantLabel(TreePath path) {
        return path.getLeaf() instanceof IdentifierTree
                        && file.element(path.getLeaf()) instanceof VariableElement variable
                        && variable.getKind() == ElementKind.LOCAL_VARIABLE
                        && variable.getConstantValue() != null
                        && Cases.isLabel(path)
                ? Code.of(file.elements().getConstantExpression(variable.getConstantValue()))
                : null;
    }

    /**
     * javac writes a class that fails verification if a switch expression with a {@code synchronized} in it starts with
     * operands on the stack, such as the machine. A {@code try} makes it save them, unless its finally block is empty.
     */
    Wrapping wrapOwn(TreePath path) {
        Tree tree = path.getLeaf();
        return tree instanceof SynchronizedTree && isInSwitchExpression(path)
                ? new Wrapping(
                        List.of(Edit.insertion(file.start(tree), "try { ")),
                        List.of(Edit.insertion(file.end(tree), " } finally { ; }")))
                : Wrapping.NONE;
    }

    private static boolean isInSwitchExpression(TreePath path) {
        return path.getLeaf() instanceof SwitchExpressionTree
                || (!Syntax.isOwnBody(path.getLeaf()) && isInSwitchExpression(path.getParentPath()));
    }

    /** For code inside a lambda or a class. */
    Wrapping wrap(TreePath path) {
        Tree tree = path.getLeaf();
        if (tree instanceof MemberReferenceTree && CaptureBug.threatens(file, path)) {
            throw new Refusal(
                    file.line(tree),
                    "javac before 24 miscompiles this reference to a local class in async code. Write it as a lambda.");
        } else if (tree instanceof LambdaExpressionTree lambda) {
            return CaptureBug.threatens(file, path) ? useThis(lambda) : Wrapping.NONE;
        }
        return fenceBindings(path);
    }

    private Wrapping useThis(LambdaExpressionTree lambda) {
        int start = file.start(lambda.getBody());
        if (lambda.getBodyKind() == LambdaExpressionTree.BodyKind.STATEMENT) {
            return new Wrapping(List.of(Edit.insertion(start + 1, " ", facts.useOfThis())), List.of());
        }
        return new Wrapping(
                List.of(Edit.insertion(
                        start, "{ ", facts.useOfThis(), Typing.givesValue(file, lambda) ? " return " : " ")),
                List.of(Edit.insertion(file.end(lambda), "; }")));
    }

    /**
     * javac crashes on a pattern in a field of an anonymous class if that class stands in a condition. A block around the
     * field's value prevents that.
     */
    private Wrapping fenceBindings(TreePath path) {
        Tree tree = path.getLeaf();
        TreePath owner = path.getParentPath();
        while (isArrayInitialiser(owner.getLeaf())) {
            owner = owner.getParentPath();
        }
        boolean isFieldValue = owner.getLeaf() instanceof VariableTree
                && owner.getParentPath().getLeaf() instanceof ClassTree type
                && type.getSimpleName().isEmpty();
        if (!isFieldValue || isArrayInitialiser(tree) || Bindings.in(tree).isEmpty()) {
            return Wrapping.NONE;
        }
        return new Wrapping(
                List.of(Edit.insertion(file.start(tree), Code.BLOCK_EXPRESSION, Code.YIELD)),
                List.of(Edit.insertion(file.end(tree), Code.END_OF_YIELD)));
    }

    private static boolean isArrayInitialiser(Tree tree) {
        return tree instanceof NewArrayTree array && array.getType() == null;
    }
}
