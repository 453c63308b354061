package dev.fermata.processor;

import dev.fermata.processor.source.Api;
import java.util.Set;
import javax.annotation.processing.ProcessingEnvironment;
import javax.annotation.processing.RoundEnvironment;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;
import javax.tools.Diagnostic;

/** The errors for a compiler that isn't javac. It uses only the API that every compiler has. */
final class OtherCompiler {
    private final ProcessingEnvironment environment;
    private boolean reported;

    OtherCompiler(ProcessingEnvironment environment) {
        this.environment = environment;
    }

    /** Editors hide an error that has no element, so each async method gets one. */
    void refuse(Set<? extends TypeElement> annotations, RoundEnvironment round) {
        String message = "Fermata needs javac, and this compiler is not, or hides it ("
                + environment.getClass().getName()
                + "). In VS Code, set \"java.jdt.ls.javac.enabled\": \"on\". In Eclipse, turn annotation processing"
                + " off and run what Maven or Gradle builds.";
        for (TypeElement annotation : annotations) {
            if (annotation.getQualifiedName().contentEquals(Api.ASYNC)) {
                for (Element method : round.getElementsAnnotatedWith(annotation)) {
                    environment.getMessager().printMessage(Diagnostic.Kind.ERROR, message, method);
                    reported = true;
                }
            }
        }
        // There may still be async blocks, which no processor can see.
        if (round.processingOver() && !reported) {
            environment.getMessager().printMessage(Diagnostic.Kind.ERROR, message);
        }
    }
}
