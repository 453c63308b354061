package dev.fermata.processor.check;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.MethodTree;
import dev.fermata.processor.check.FrameworkUses.Use;
import dev.fermata.processor.source.Api;
import dev.fermata.processor.source.SourceFile;
import dev.fermata.processor.source.Typing;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;

/** Refuses a coroutine or an async iterator that a framework would take for a finished value. */
final class FrameworkMethods {
    private static final List<String> LAZY = List.of(Api.COROUTINE, Api.ASYNC_ITERATOR);
    private static final String QUEUE = "dev.fermata.sync.AsyncQueue";
    private static final Pattern PACKAGE = Pattern.compile("\\b(?:[a-z]\\w*\\.)+");

    private final SourceFile file;
    private final Reporter report;
    private final FrameworkUses uses;

    FrameworkMethods(SourceFile file, Reporter report) {
        this.file = file;
        this.report = report;
        this.uses = new FrameworkUses(file);
    }

    void check(MethodTree tree) {
        ExecutableElement method = (ExecutableElement) file.symbol(tree);
        TypeMirror returned = method.getReturnType();
        if (isLazy(returned)) {
            uses.of(method, ownerOf(method)).stream()
                    .filter(use -> harms(use, returned))
                    .findFirst()
                    .ifPresent(use -> report.error(tree, message("This method", method, returned, use)));
        }
    }

    /** An inherited method has no line in the class whose annotation wraps it, so the class gets the error. */
    void checkInherited(ClassTree tree) {
        if (tree.getModifiers().getAnnotations().isEmpty()
                || (tree.getExtendsClause() == null
                        && tree.getImplementsClause().isEmpty())) {
            return;
        }
        TypeElement type = (TypeElement) file.symbol(tree);
        List<Use> interceptors = uses.interceptorsOf(type);
        if (interceptors.isEmpty()) {
            return;
        }
        List<ExecutableElement> members =
                ElementFilter.methodsIn(file.elements().getAllMembers(type));
        for (ExecutableElement method : members) {
            if (ownerOf(method).equals(type) || method.getModifiers().contains(Modifier.ABSTRACT)) {
                continue;
            }
            TypeMirror returned =
                    ((ExecutableType) file.types().asMemberOf((DeclaredType) type.asType(), method)).getReturnType();
            if (isLazy(returned)
                    && members.stream().noneMatch(other -> file.elements().overrides(other, method, type))) {
                interceptors.stream()
                        .filter(use -> FrameworkUses.covers(use, method) && harms(use, returned))
                        .findFirst()
                        .ifPresent(use -> report.error(
                                tree, message("The inherited method " + nameOf(method), method, returned, use)));
            }
        }
    }

    /** Every method is asked, so this avoids {@link Api#isAny}, which substitutes type arguments at each supertype. */
    private boolean isLazy(TypeMirror type) {
        if (type.getKind() != TypeKind.DECLARED) {
            return Api.isAny(file, type, LAZY);
        }
        TypeElement named = (TypeElement) ((DeclaredType) type).asElement();
        String name = named.getQualifiedName().toString();
        return !name.startsWith("java.")
                && (LAZY.contains(name)
                        || isLazy(named.getSuperclass())
                        || named.getInterfaces().stream().anyMatch(this::isLazy));
    }

    /** A queue is an async iterator, but handing one out puts no work off until after the wrapper. */
    private static boolean harms(Use use, TypeMirror returned) {
        return !(use.reach().wraps() && Api.is(returned, QUEUE));
    }

    private String message(String subject, ExecutableElement method, TypeMirror returned, Use use) {
        DeclaredType stream = Api.asSuper(file, returned, Api.ASYNC_ITERATOR);
        TypeMirror value = Typing.argumentBound(stream != null ? stream : Api.asSuper(file, returned, Api.COROUTINE));
        String valueName =
                value == null ? "T" : PACKAGE.matcher(value.toString()).replaceAll("");
        String rule = subject + " can't return " + (stream != null ? "AsyncIterator" : "Coroutine") + " under "
                + describe(use, method) + ", since the framework would take it for a finished value and "
                + (use.reach().wraps() ? "be done before its code starts. " : "never run it. ");
        String advice = use.remedy().advice(stream != null, valueName);
        if (Api.isNamed(use.written(), FrameworkAnnotations.SPRING_ASYNC) && !Api.isAsync(method)) {
            return rule + WrongImport.ADVICE + " If you mean Spring's: " + advice;
        }
        return rule + advice + (use.site() instanceof TypeElement ? " If it is only a helper, make it private." : "");
    }

    private static String describe(Use use, ExecutableElement method) {
        String text = "@" + use.written().getSimpleName();
        if (Api.isNamed(use.written(), FrameworkAnnotations.SPRING_ASYNC)) {
            text = "Spring's " + text;
        }
        if (use.site() instanceof TypeElement type) {
            return text + " of " + type.getSimpleName();
        }
        return use.site() instanceof ExecutableElement other && !other.equals(method)
                ? text + " of " + nameOf(other)
                : text;
    }

    private static String nameOf(ExecutableElement method) {
        return ownerOf(method).getSimpleName() + "." + method.getSimpleName();
    }

    private static TypeElement ownerOf(Element method) {
        return (TypeElement) Objects.requireNonNull(method.getEnclosingElement());
    }
}
