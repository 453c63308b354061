package dev.fermata.processor.check;

import dev.fermata.processor.check.FrameworkAnnotations.Reach;
import dev.fermata.processor.check.FrameworkAnnotations.Rule;
import dev.fermata.processor.source.SourceFile;
import dev.fermata.processor.source.VoidAdapter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import javax.lang.model.element.AnnotationMirror;
import javax.lang.model.element.AnnotationValue;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.NestingKind;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;

/** Finds the annotations through which a framework calls or wraps a method, where that framework would look. */
final class FrameworkUses {
    private static final String SPRING_AOP = "org.springframework.aop.Advisor";
    private static final List<String> BEAN = List.of("org.springframework.context.annotation.Bean");
    private static final List<String> PERMIT_ALL =
            List.of("jakarta.annotation.security.PermitAll", "javax.annotation.security.PermitAll");
    private static final Set<String> LIFTED_BY_PERMIT_ALL = Set.of("RolesAllowed", "DenyAll", "Authenticated");
    private static final List<String> TEST_CLASS = List.of(
            "org.springframework.test.context.BootstrapWith",
            "org.junit.jupiter.api.extension.ExtendWith",
            "org.junit.runner.RunWith");

    private final SourceFile file;

    /**
     * @param known the framework's annotation
     * @param written the annotation that stands on {@code site}: the known one, or one composed of it
     */
    record Use(TypeElement known, TypeElement written, Element site, Reach reach, Remedy remedy) {}

    FrameworkUses(SourceFile file) {
        this.file = file;
    }

    /** The uses of a method that the class declares, the nearest first. */
    List<Use> of(ExecutableElement method, TypeElement owner) {
        List<Use> uses = new ArrayList<>();
        on(method).filter(use -> use.reach() != Reach.OBSERVER).forEach(uses::add);
        for (Element parameter : method.getParameters()) {
            on(parameter).filter(use -> use.reach() == Reach.OBSERVER).forEach(uses::add);
        }
        Set<TypeElement> hierarchy = hierarchy(owner);
        hierarchy.stream()
                .flatMap(type -> ElementFilter.methodsIn(type.getEnclosedElements()).stream())
                .filter(other -> other.getSimpleName().equals(method.getSimpleName())
                        && file.elements().overrides(method, other, owner))
                .flatMap(this::on)
                .filter(use -> use.reach() == Reach.HANDLER || use.reach() == Reach.PROXY)
                .forEach(uses::add);
        if (owner.getNestingKind() != NestingKind.ANONYMOUS) {
            Stream.concat(proxies(hierarchy), onClass(owner).filter(use -> use.reach() != Reach.PROXY))
                    .filter(use -> covers(use, method))
                    .forEach(uses::add);
        }
        return uses;
    }

    /** The uses that reach the methods that the class inherits, too. */
    List<Use> interceptorsOf(TypeElement type) {
        return onClass(type).filter(use -> use.reach() == Reach.INTERCEPTOR).toList();
    }

    /** Whether an annotation of the class applies to the method. */
    static boolean covers(Use use, ExecutableElement method) {
        Set<Modifier> modifiers = method.getModifiers();
        return use.reach().wraps()
                && !modifiers.contains(Modifier.PRIVATE)
                && !modifiers.contains(Modifier.STATIC)
                // Quarkus takes the final off a method in order to intercept it.
                && (!modifiers.contains(Modifier.FINAL) || use.reach() == Reach.INTERCEPTOR)
                && !has(method, BEAN)
                && !(LIFTED_BY_PERMIT_ALL.contains(use.known().getSimpleName().toString()) && has(method, PERMIT_ALL));
    }

    /** A test class has no proxy: its {@code @Transactional} only concerns its tests. */
    private Stream<Use> proxies(Set<TypeElement> hierarchy) {
        return hierarchy.stream().anyMatch(type -> has(type, TEST_CLASS))
                ? Stream.empty()
                : hierarchy.stream().flatMap(this::on).filter(use -> use.reach() == Reach.PROXY);
    }

    private static boolean has(Element element, List<String> annotations) {
        return annotations.stream().anyMatch(name -> VoidAdapter.findMeta(element, name) != null);
    }

    /** The class and all its supertypes. */
    private Set<TypeElement> hierarchy(TypeElement type) {
        Set<TypeElement> all = new LinkedHashSet<>(List.of(type));
        for (TypeMirror parent : file.types().directSupertypes(type.asType())) {
            if (file.types().asElement(parent) instanceof TypeElement named) {
                all.addAll(hierarchy(named));
            }
        }
        return all;
    }

    /** It includes what the class has through {@code @Inherited}. */
    private Stream<Use> onClass(TypeElement type) {
        return among(file.elements().getAllAnnotationMirrors(type), type);
    }

    private Stream<Use> on(Element site) {
        return among(site.getAnnotationMirrors(), site);
    }

    private Stream<Use> among(List<? extends AnnotationMirror> annotations, Element site) {
        List<Use> uses = new ArrayList<>();
        Set<TypeElement> seen = new HashSet<>();
        for (TypeElement written : typesOf(annotations)) {
            collect(written, written, site, seen, uses);
        }
        return uses.stream();
    }

    private void collect(TypeElement type, TypeElement written, Element site, Set<TypeElement> seen, List<Use> uses) {
        if (!seen.add(type)) {
            return;
        }
        Rule rule = FrameworkAnnotations.ruleOf(type);
        if (rule != null) {
            uses.add(new Use(type, written, site, resolve(rule.reach()), rule.remedy()));
        } else {
            for (TypeElement meta : typesOf(type.getAnnotationMirrors())) {
                collect(meta, written, site, seen, uses);
            }
        }
    }

    private Reach resolve(Reach reach) {
        if (reach != Reach.STANDARD) {
            return reach;
        }
        return file.elements().getTypeElement(SPRING_AOP) != null ? Reach.PROXY : Reach.INTERCEPTOR;
    }

    /** It includes repeated annotations, which javac has put into their container. */
    private static List<TypeElement> typesOf(List<? extends AnnotationMirror> annotations) {
        List<TypeElement> types = new ArrayList<>();
        for (AnnotationMirror annotation : annotations) {
            types.add((TypeElement) annotation.getAnnotationType().asElement());
            annotation.getElementValues().forEach((name, value) -> {
                if (name.getSimpleName().contentEquals("value") && value.getValue() instanceof List<?> items) {
                    for (Object item : items) {
                        if (((AnnotationValue) item).getValue() instanceof AnnotationMirror repeated) {
                            types.add((TypeElement) repeated.getAnnotationType().asElement());
                        }
                    }
                }
            });
        }
        return types;
    }
}
