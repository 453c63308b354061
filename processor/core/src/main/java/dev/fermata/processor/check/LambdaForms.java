package dev.fermata.processor.check;

import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.util.TreePath;
import dev.fermata.processor.source.Api;
import dev.fermata.processor.source.AsyncBody;
import dev.fermata.processor.source.Builder;
import dev.fermata.processor.source.ReturnAdapter;
import dev.fermata.processor.source.SourceFile;
import dev.fermata.processor.source.Syntax;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import org.jspecify.annotations.Nullable;

/** Says how a plain lambda can run async code, which depends on what it has to return. */
final class LambdaForms {
    private static final String BLOCK = "async(() -> ...)";
    private static final String PLAIN_VALUE = ", where the block returns the plain value.";

    private LambdaForms() {}

    /** The advice for an await at this path, directly inside a plain lambda. */
    static String forAwait(SourceFile file, TreePath await) {
        TreePath lambda = await;
        while (!(lambda.getLeaf() instanceof LambdaExpressionTree)) {
            lambda = lambda.getParentPath();
        }
        ExecutableElement taker = Functions.taker(file, lambda);
        TypeMirror chain = taker == null
                ? null
                : file.type(Syntax.outsideParentheses(lambda).getLeaf());
        TypeMirror declared = taker == null ? null : Functions.declaredResult(file, lambda, taker);
        TypeMirror wanted = Functions.result(file, file.type(lambda.getLeaf()));
        boolean isWaitedFor = declared == null || declared.getKind() == TypeKind.DECLARED;
        String form = isWaitedFor && wanted != null ? returning(file, wanted, chain) : null;
        if (form != null) {
            return "Instead, " + form;
        }
        String flattened = chain == null ? null : flattening(file, chain);
        if (flattened != null) {
            return flattened;
        } else if (!Functions.runsInPlace(file, lambda)) {
            return "Move it out of the lambda, into async code. If the lambda runs on a thread without a loop and may"
                    + " block, write run(" + BLOCK + ").";
        }
        return chain != null
                        && Api.is(chain, "java.util.stream.Stream")
                        && declared != null
                        && declared.getKind() == TypeKind.TYPEVAR
                ? "Use a for loop in async code, or make the lambda return " + BLOCK
                        + " and await gather(...) of the stream's list."
                : "Use a for loop, or an if for an Optional, in async code.";
    }

    /** The advice for work that a {@code map} with this result makes. */
    static String inPlaceOfMap(SourceFile file, TypeMirror chain, LazyWork work) {
        String operator = flatOperator(file, chain);
        if (operator != null && work.equals(LazyWork.adapted(file, chain))) {
            return "Use " + operator + ".";
        }
        String flattened = flattening(file, chain);
        return flattened != null ? flattened : "Await each one, in a for loop or with gather(...).";
    }

    private static @Nullable String flattening(SourceFile file, TypeMirror chain) {
        String operator = flatOperator(file, chain);
        if (operator == null) {
            return null;
        }
        return methods(file, chain, operator).stream()
                .map(method ->
                        Functions.result(file, method.getParameters().get(0).asType()))
                .filter(Objects::nonNull)
                .map(wanted -> returning(file, wanted, chain))
                .filter(Objects::nonNull)
                .map(form -> "Use " + operator + ", and " + form)
                .findFirst()
                .orElse(null);
    }

    /** The method of a future or an adapted type that waits for what its function returns. */
    private static @Nullable String flatOperator(SourceFile file, TypeMirror chain) {
        if (AsyncBody.Kind.returning(chain) == AsyncBody.Kind.FUTURE) {
            return "thenCompose";
        }
        return file.returnAdapter(chain) != null
                        && !methods(file, chain, "flatMap").isEmpty()
                ? "flatMap"
                : null;
    }

    private static List<ExecutableElement> methods(SourceFile file, TypeMirror type, String name) {
        return ElementFilter.methodsIn(
                        file.elements().getAllMembers((TypeElement) file.types().asElement(type)))
                .stream()
                .filter(method -> method.getSimpleName().contentEquals(name)
                        && method.getParameters().size() == 1)
                .toList();
    }

    /** How to make a value of the wanted type out of async code; null if there is no way. */
    private static @Nullable String returning(SourceFile file, TypeMirror type, @Nullable TypeMirror chain) {
        if (type.getKind() != TypeKind.DECLARED && type.getKind() != TypeKind.TYPEVAR) {
            return null;
        }
        TypeMirror wanted = file.types().erasure(type);
        if (Api.is(wanted, "java.lang.Object")) {
            return null;
        } else if (Api.is(wanted, Api.COROUTINE) || Api.is(wanted, Api.AWAITABLE)) {
            return "make the lambda return " + BLOCK + PLAIN_VALUE;
        } else if (AsyncBody.Kind.returning(wanted) == AsyncBody.Kind.FUTURE) {
            return "make the lambda return asyncStage(() -> ...)" + PLAIN_VALUE;
        }
        for (ReturnAdapter adapter : candidates(file, wanted, chain)) {
            if (adapter.kind() == AsyncBody.Kind.COROUTINE
                    && file.types()
                            .isSubtype(file.types().erasure(adapter.method().getReturnType()), wanted)) {
                return "make the lambda return " + builderOf(file, adapter) + PLAIN_VALUE;
            }
        }
        if (AsyncBody.Kind.returning(wanted) == null && file.returnAdapter(wanted) == null) {
            return null;
        }
        return "move the lambda's body to an @Async method that returns " + wanted + ", and call that in the lambda.";
    }

    /** A call of the builder beside the adapter or, if there is none, of the adapter itself. */
    private static String builderOf(SourceFile file, ReturnAdapter adapter) {
        return Functions.owner(adapter.method()).getEnclosedElements().stream()
                .map(sibling -> Builder.of(file, sibling))
                .filter(found -> found instanceof Builder builder
                        && builder.maker() != null
                        && adapter.method().equals(builder.maker().method()))
                .findFirst()
                .map(builder -> builder.name() + "(() -> ...)")
                .orElse(adapter.name() + "(" + (adapter.isCold() ? "() -> " : "") + BLOCK + ")");
    }

    /** The wanted type may be wider than an adapted one, as {@code Flux.flatMap} takes any publisher. */
    private static List<ReturnAdapter> candidates(SourceFile file, TypeMirror wanted, @Nullable TypeMirror chain) {
        List<ReturnAdapter> found = new ArrayList<>();
        ReturnAdapter exact = file.returnAdapter(wanted);
        if (exact != null) {
            found.add(exact);
        }
        ReturnAdapter own = chain == null ? null : file.returnAdapter(chain);
        if (own != null) {
            for (Element sibling : Functions.owner(own.method()).getEnclosedElements()) {
                if (ReturnAdapter.of(file, sibling) instanceof ReturnAdapter adapter) {
                    found.add(adapter);
                }
            }
        }
        return found;
    }
}
