package dev.fermata.processor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fermata.processor.source.Api;
import dev.fermata.processor.source.ReturnAdapters;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HashSet;
import java.util.Set;
import java.util.TreeSet;
import javax.annotation.processing.Filer;
import javax.annotation.processing.FilerException;
import javax.annotation.processing.ProcessingEnvironment;
import javax.annotation.processing.RoundEnvironment;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.ModuleElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.util.ElementFilter;
import javax.tools.Diagnostic;
import javax.tools.FileObject;
import javax.tools.StandardLocation;

/**
 * Writes the resources by which later compilations find this one's return adapters. Each comes from one class, which
 * keeps Gradle's builds incremental, and has the name of its type, so that jars can be merged.
 */
final class AdapterIndex {
    private final ProcessingEnvironment environment;

    /** By name, since each round has elements of its own. */
    private final Set<String> owners = new TreeSet<>();

    private final Set<String> written = new HashSet<>();

    AdapterIndex(ProcessingEnvironment environment) {
        this.environment = environment;
    }

    void process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
        for (TypeElement annotation : annotations) {
            if (Api.isNamed(annotation, Api.RETURN_ADAPTER)) {
                for (Element method : round.getElementsAnnotatedWith(annotation)) {
                    if (method.getEnclosingElement() instanceof TypeElement owner) {
                        owners.add(owner.getQualifiedName().toString());
                    }
                }
            }
        }
        // Another processor may generate the returned type, so only the last round is sure to know it.
        if (round.processingOver()) {
            for (String name : owners) {
                environment.getElementUtils().getAllTypeElements(name).forEach(this::add);
            }
        }
    }

    /** The checks report an adapter that is malformed, or the second for its type. */
    void add(TypeElement owner) {
        for (ExecutableElement method : ElementFilter.methodsIn(owner.getEnclosedElements())) {
            if (ReturnAdapters.isAdapter(method) && method.getReturnType().getKind() == TypeKind.DECLARED) {
                String resource =
                        ReturnAdapters.indexOf((TypeElement) ((DeclaredType) method.getReturnType()).asElement());
                if (written.add(environment.getElementUtils().getModuleOf(owner) + "/" + resource)) {
                    write(resource, owner, method);
                }
            }
        }
    }

    private void write(String resource, TypeElement owner, ExecutableElement method) {
        try (OutputStream out = create(resource, owner).openOutputStream()) {
            out.write((owner.getQualifiedName() + "\n").getBytes(UTF_8));
        } catch (IOException e) {
            environment
                    .getMessager()
                    .printMessage(Diagnostic.Kind.ERROR, "Fermata can't write " + resource + ": " + e, method);
        }
    }

    private FileObject create(String resource, TypeElement owner) throws IOException {
        Filer filer = environment.getFiler();
        try {
            return filer.createResource(StandardLocation.CLASS_OUTPUT, "", resource, owner);
        } catch (FilerException severalModules) {
            // Only then is the module named, since Gradle would take it for a folder.
            ModuleElement module = environment.getElementUtils().getModuleOf(owner);
            return filer.createResource(
                    StandardLocation.CLASS_OUTPUT, module.getQualifiedName() + "/", resource, owner);
        }
    }
}
