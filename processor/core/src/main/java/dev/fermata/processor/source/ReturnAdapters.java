package dev.fermata.processor.source;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.ModuleElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;

/**
 * Finds the adapters for a return type: in the classes that are being compiled, and in those that an index names. The
 * index is only a hint, and the class's annotation decides, so an entry that is stale or repeated does no harm.
 */
public final class ReturnAdapters {
    private static final String INDEX = "META-INF/fermata/returns/";

    private final Set<TypeElement> compiled = new LinkedHashSet<>();
    private final Map<Question, List<Adapter>> answers = new HashMap<>();

    private record Question(ModuleElement from, TypeElement returned) {}

    /** The resource that has the canonical name of the class with the adapter for this type. */
    public static String indexOf(TypeElement returned) {
        return INDEX + returned.getQualifiedName();
    }

    /** Whether the method has the annotation. */
    public static boolean isAdapter(ExecutableElement method) {
        return Signatures.annotation(method, Api.RETURN_ADAPTER) != null;
    }

    /** Those of the class and its member classes that declare an adapter. */
    public static List<TypeElement> ownersIn(TypeElement type) {
        List<TypeElement> owners = new ArrayList<>();
        if (ElementFilter.methodsIn(type.getEnclosedElements()).stream().anyMatch(ReturnAdapters::isAdapter)) {
            owners.add(type);
        }
        ElementFilter.typesIn(type.getEnclosedElements()).forEach(member -> owners.addAll(ownersIn(member)));
        return owners;
    }

    /** Takes note of a class of this compilation that declares an adapter. */
    public void addCompiled(TypeElement type) {
        compiled.add(type);
        answers.clear();
    }

    /** All that code in the file can use for exactly this class. */
    public List<Adapter> returning(SourceFile file, TypeMirror type) {
        if (type.getKind() != TypeKind.DECLARED) {
            return List.of();
        }
        TypeElement returned = (TypeElement) ((DeclaredType) type).asElement();
        return answers.computeIfAbsent(
                new Question(file.facts().moduleOf(file.unit()), returned), question -> find(file, question));
    }

    private List<Adapter> find(SourceFile file, Question question) {
        Set<TypeElement> owners = new LinkedHashSet<>();
        Map<ModuleElement, List<String>> indexes =
                file.facts().readResources(question.from, indexOf(question.returned));
        compiled.stream()
                .filter(type -> indexes.containsKey(file.elements().getModuleOf(type)))
                .forEach(owners::add);
        indexes.forEach((module, lines) -> lines.stream()
                .map(name -> file.elements().getTypeElement(module, name.strip()))
                .filter(Objects::nonNull)
                .forEach(owners::add));
        List<Adapter> found = new ArrayList<>();
        for (TypeElement owner : owners) {
            for (ExecutableElement method : ElementFilter.methodsIn(owner.getEnclosedElements())) {
                if (isAdapter(method) && question.returned.equals(file.types().asElement(method.getReturnType()))) {
                    found.add(Objects.requireNonNull(ReturnAdapter.of(file, method)));
                }
            }
        }
        return found;
    }
}
