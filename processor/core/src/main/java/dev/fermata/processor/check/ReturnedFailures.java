package dev.fermata.processor.check;

import com.sun.source.tree.CatchTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TryTree;
import com.sun.source.tree.UnionTypeTree;
import com.sun.source.util.TreePath;
import dev.fermata.processor.source.Api;
import dev.fermata.processor.source.AsyncBody;
import dev.fermata.processor.source.Factory;
import dev.fermata.processor.source.SourceFile;
import dev.fermata.processor.source.Syntax;
import dev.fermata.processor.source.Typing;
import java.util.List;
import java.util.regex.Pattern;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/** Warns of a returned failure that the method's own {@code catch} takes, as it wouldn't in a plain method. */
final class ReturnedFailures {
    private static final Pattern FACTORIES = Pattern.compile("error|failure|failed.*|.*Failed.*");
    private static final String THROWABLE = "java.lang.Throwable";

    private final SourceFile file;
    private final Reporter report;
    private final Origins origins;

    ReturnedFailures(SourceFile file, Reporter report, Origins origins) {
        this.file = file;
        this.report = report;
        this.origins = origins;
    }

    void check(TreePath exit, ExpressionTree returned, AsyncBody body) {
        for (ExpressionTree value : Origins.alternatives(returned)) {
            ExpressionTree stored = origins.onlyValue(value);
            TypeMirror failure = failureOf(stored == null ? value : stored);
            CatchTree handler = failure == null ? null : handlerOf(exit, body, failure);
            if (handler != null) {
                report.warn(
                        new TreePath(exit, value),
                        "caught-return",
                        "This return awaits its value inside the try, so the catch on line " + file.line(handler)
                                + " takes the failure, and the caller doesn't get it. Move the return out of the try,"
                                + " or write throw if the catch is meant for it.");
            }
        }
    }

    /** A factory that returns any type it is asked for has no value to give, so its name can be trusted. */
    private @Nullable TypeMirror failureOf(ExpressionTree tree) {
        if (!(tree instanceof MethodInvocationTree call)
                || call.getArguments().size() != 1
                || !FACTORIES.matcher(Syntax.lastName(call.getMethodSelect())).matches()
                || Factory.staticChain(file, call).isEmpty()
                || !PassThroughMethods.inventsItsValue(file, (ExecutableElement) file.symbol(call))) {
            return null;
        }
        ExpressionTree argument = Syntax.skipParentheses(call.getArguments().get(0));
        TypeMirror type = file.type(argument);
        if (Typing.isString(type)) {
            return file.elements().getTypeElement("java.lang.RuntimeException").asType();
        } else if (argument instanceof LambdaExpressionTree lambda
                && Functions.returnedBy(lambda).size() == 1) {
            type = file.type(Functions.returnedBy(lambda).get(0));
        } else if (argument instanceof MemberReferenceTree reference) {
            type = reference.getMode() == MemberReferenceTree.ReferenceMode.NEW
                    ? file.type(reference.getQualifierExpression())
                    : ((ExecutableElement) file.symbol(reference)).getReturnType();
        } else if (!Api.isAny(file, type, List.of(THROWABLE))) {
            type = Functions.result(file, type);
        }
        return type != null && type.getKind() != TypeKind.NULL && Api.isAny(file, type, List.of(THROWABLE))
                ? type
                : null;
    }

    private @Nullable CatchTree handlerOf(TreePath exit, AsyncBody body, TypeMirror failure) {
        for (TreePath inner = exit; !inner.getLeaf().equals(body.code()); inner = inner.getParentPath()) {
            if (inner.getParentPath().getLeaf() instanceof TryTree attempt
                    && inner.getLeaf().equals(attempt.getBlock())) {
                for (CatchTree handler : attempt.getCatches()) {
                    Tree caught = handler.getParameter().getType();
                    List<? extends Tree> types =
                            caught instanceof UnionTypeTree union ? union.getTypeAlternatives() : List.of(caught);
                    if (types.stream().anyMatch(type -> file.types().isSubtype(failure, file.type(type)))) {
                        return handler;
                    }
                }
            }
        }
        return null;
    }
}
