package dev.fermata.processor.check;

import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ReturnTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import dev.fermata.processor.source.Api;
import dev.fermata.processor.source.AsyncBody;
import dev.fermata.processor.source.Intrinsic;
import dev.fermata.processor.source.SourceFile;
import dev.fermata.processor.source.Syntax;
import java.util.List;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.TypeVariable;
import javax.lang.model.type.WildcardType;
import org.jspecify.annotations.Nullable;

/** Follows the work that the function of a {@code map} makes down its chain of calls, and warns if nothing takes it. */
final class MappedWork {
    private final SourceFile file;
    private final Reporter report;
    private final Origins origins;
    private final LazyWorkSources makers;

    private record Item(LazyWork work, TypeMirror type) {}

    MappedWork(SourceFile file, Reporter report, Origins origins, LazyWorkSources makers) {
        this.file = file;
        this.report = report;
        this.origins = origins;
        this.makers = makers;
    }

    /** Checks a plain lambda or a method reference. */
    void check(TreePath function) {
        ExecutableElement taker = Functions.taker(file, function);
        if (taker == null
                || !PassThroughMethods.mapsWithFunction(file, taker)
                || Functions.isVoid(file, function.getLeaf())) {
            return;
        }
        TreePath call = Syntax.outsideParentheses(function);
        Item item = madeBy(function.getLeaf());
        if (item != null && isMapped(function, taker) && isOperator(taker) && isLost(call, item.type)) {
            report.warn(
                    function,
                    item.work.key(),
                    taker.getSimpleName() + " doesn't run the " + item.work.noun()
                            + " that this function makes, and nothing after it does. "
                            + LambdaForms.inPlaceOfMap(file, file.type(call.getLeaf()), item.work));
        }
    }

    private boolean isMapped(TreePath function, ExecutableElement taker) {
        TypeMirror result = Functions.declaredResult(file, function, taker);
        return result != null && result.getKind() == TypeKind.TYPEVAR;
    }

    /** A method of anybody else's may keep what the function makes, or run it. */
    private boolean isOperator(ExecutableElement method) {
        TypeMirror result = method.getReturnType();
        String home = file.elements().getPackageOf(file.types().asElement(result)) + ".";
        return PassThroughMethods.wrapsWhatItMakes(file, method)
                || (!file.returnAdapters(result).isEmpty()
                        && (file.elements().getPackageOf(method) + ".").startsWith(home));
    }

    private @Nullable Item madeBy(Tree function) {
        if (function instanceof MemberReferenceTree reference) {
            LazyWork work = makers.madeThrough(reference);
            return work == null
                    ? null
                    : new Item(work, Functions.referencedResult(file, reference, (ExecutableElement)
                            file.symbol(reference)));
        }
        for (ExpressionTree returned : Functions.returnedBy((LambdaExpressionTree) function)) {
            for (ExpressionTree value : Origins.alternatives(returned)) {
                ExpressionTree made = origins.valueReadOnlyAt(value);
                LazyWork work = makers.lostWith(made);
                if (work != null) {
                    return new Item(work, file.type(made));
                }
            }
        }
        return null;
    }

    /** Whether the items inside the value of this call, or the item that it is, reach nobody. */
    private boolean isLost(TreePath path, TypeMirror item) {
        MethodInvocationTree call = (MethodInvocationTree) path.getLeaf();
        TreePath around = Syntax.outsideParentheses(path);
        Tree parent = around.getLeaf();
        if (parent instanceof ExpressionStatementTree) {
            return !isReportedAsDrop(call);
        } else if (parent instanceof VariableTree variable) {
            Element local = file.symbol(variable);
            return local.getKind() == ElementKind.LOCAL_VARIABLE
                    && origins.reads(local).isEmpty()
                    && !DroppedWork.isUnusedOnPurpose(local)
                    && makers.lostWith(call) == null;
        } else if (parent instanceof ReturnTree || parent instanceof LambdaExpressionTree) {
            return isLostByReturn(around, call, item);
        } else if (!holds(file.type(call), item)) {
            return false;
        } else if (parent instanceof MemberSelectTree
                && around.getParentPath().getLeaf() instanceof MethodInvocationTree next
                && next.getMethodSelect().equals(parent)) {
            return !mayTake(next, item)
                    && (passesOn(next, item) ? isLost(around.getParentPath(), item) : !isVague(file.type(next)));
        }
        return Intrinsic.of(file, parent) == Intrinsic.AWAIT && isLost(around, item);
    }

    private boolean isReportedAsDrop(MethodInvocationTree call) {
        return makers.lostWith(call) != null || makers.wrapsCoroutine(call);
    }

    /** As from a {@code Mono<?>} method, whose caller can't know that the value is work. */
    private boolean isLostByReturn(TreePath exit, MethodInvocationTree call, TypeMirror item) {
        TreePath owner = exit;
        while (!(owner.getLeaf() instanceof MethodTree || owner.getLeaf() instanceof LambdaExpressionTree)) {
            owner = owner.getParentPath();
        }
        if (owner.getLeaf() instanceof MethodTree method) {
            TypeMirror declared = ((ExecutableElement) file.symbol(method)).getReturnType();
            return (holds(file.type(call), item) || isVague(file.type(call)))
                    && !holds(declared, item)
                    && (AsyncBody.Kind.returning(declared) == AsyncBody.Kind.FUTURE
                            || !file.returnAdapters(declared).isEmpty());
        } else if (Functions.isVoid(file, owner.getLeaf())) {
            return !isReportedAsDrop(call);
        }
        // The items of a flatMap's inner chain go on in the outer one.
        TreePath outer = Syntax.outsideParentheses(owner);
        ExecutableElement taker = Functions.taker(file, owner);
        return taker != null
                && holds(file.type(call), item)
                && PassThroughMethods.mapsWithFunction(file, taker)
                && isOperator(taker)
                && isLost(outer, item);
    }

    /** Whether one of the arguments is given the items. */
    private boolean mayTake(MethodInvocationTree call, TypeMirror item) {
        List<? extends TypeMirror> parameters =
                ((ExecutableType) file.type(call.getMethodSelect())).getParameterTypes();
        for (int i = 0; i < call.getArguments().size(); i++) {
            ExpressionTree argument = Syntax.skipParentheses(call.getArguments().get(i));
            if (argument instanceof LambdaExpressionTree lambda) {
                if (lambda.getParameters().stream()
                        .map(file::symbol)
                        .anyMatch(each -> !origins.reads(each).isEmpty()
                                && (mentions(each.asType(), item) || Api.is(each.asType(), "java.lang.Object")))) {
                    return true;
                }
            } else if (holds(parameters.get(Math.min(i, parameters.size() - 1)), item) && !onlyHandles(argument)) {
                return true;
            }
        }
        return false;
    }

    private boolean onlyHandles(ExpressionTree argument) {
        return file.element(argument) instanceof ExecutableElement method
                && (Api.isNamed(method.getEnclosingElement(), "java.io.PrintStream")
                        || (Api.isNamed(method.getEnclosingElement(), "java.util.stream.Collectors")
                                && method.getParameters().isEmpty()));
    }

    /** A {@code Mono} that {@code then()} returns is no item, but one that {@code block()} returns is. */
    private boolean passesOn(MethodInvocationTree call, TypeMirror item) {
        boolean mayBeItem =
                ((ExecutableElement) file.symbol(call)).getReturnType().getKind() == TypeKind.TYPEVAR;
        return mayBeItem ? mentions(file.type(call), item) : holds(file.type(call), item);
    }

    /** Whether it could have the items under a wider type. */
    private static boolean isVague(TypeMirror type) {
        if (type instanceof ArrayType array) {
            return isVague(array.getComponentType());
        }
        return type instanceof DeclaredType declared
                ? Api.is(type, "java.lang.Object")
                        || declared.getTypeArguments().stream().anyMatch(MappedWork::isVague)
                : type instanceof WildcardType
                        || (type instanceof TypeVariable variable
                                && Api.is(variable.getUpperBound(), "java.lang.Object"));
    }

    private boolean holds(TypeMirror type, TypeMirror item) {
        if (type instanceof ArrayType array) {
            return mentions(array.getComponentType(), item);
        }
        return type instanceof DeclaredType declared
                && declared.getTypeArguments().stream().anyMatch(argument -> mentions(argument, item));
    }

    private boolean mentions(@Nullable TypeMirror type, TypeMirror item) {
        if (type instanceof WildcardType wildcard) {
            return mentions(wildcard.getExtendsBound(), item) || mentions(wildcard.getSuperBound(), item);
        } else if (type == null || type.getKind().isPrimitive() || type.getKind() == TypeKind.VOID) {
            return false;
        }
        TypeMirror erased = file.types().erasure(type);
        return (!Api.is(erased, "java.lang.Object")
                        && file.types().isSubtype(file.types().erasure(item), erased))
                || holds(type, item);
    }
}
