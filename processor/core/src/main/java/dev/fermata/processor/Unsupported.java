package dev.fermata.processor;

import javax.annotation.processing.Messager;
import javax.annotation.processing.ProcessingEnvironment;
import javax.tools.Diagnostic;

/** The one error for a compiler that the processor can't drive. It uses only the API that every compiler has. */
final class Unsupported {
    private final Messager messager;
    private boolean reported;

    Unsupported(Messager messager) {
        this.messager = messager;
    }

    boolean isReported() {
        return reported;
    }

    void notJavac(ProcessingEnvironment environment) {
        report(
                "Fermata needs javac, and this compiler is not, or hides it ("
                        + environment.getClass().getName()
                        + "). Build with javac. In Eclipse or VS Code, turn annotation processing off and run what Maven or Gradle builds.");
    }

    void closedJavac(ReflectiveOperationException cause) {
        report("This JDK doesn't let Fermata reach javac's internals (" + cause
                + "). Add the javac option -XDaccessInternalAPI.");
    }

    void changedJavac(LinkageError cause) {
        report("This version of Fermata can't drive the javac of JDK "
                + Runtime.version().feature() + " (" + cause + "). Upgrade Fermata, or build with JDK 17, 21 or 25.");
    }

    private void report(String message) {
        reported = true;
        messager.printMessage(Diagnostic.Kind.ERROR, message);
    }
}
