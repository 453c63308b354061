package dev.fermata.processor;

import java.lang.reflect.Field;
import javax.annotation.processing.ProcessingEnvironment;

/** Gets behind the environments that build tools hand out in place of javac's, which javac's own API rejects. */
final class Wrappers {
    private Wrappers() {}

    static ProcessingEnvironment unwrap(ProcessingEnvironment environment) {
        return behindIntelliJ(behindGradle(environment));
    }

    /** Gradle wraps the environment of an incremental processor, to watch the files that it creates. */
    private static ProcessingEnvironment behindGradle(ProcessingEnvironment environment) {
        if (!environment.getClass().getName().startsWith("org.gradle.")) {
            return environment;
        }
        try {
            Field delegate = environment.getClass().getDeclaredField("delegate");
            return delegate.trySetAccessible() && delegate.get(environment) instanceof ProcessingEnvironment inner
                    ? behindGradle(inner)
                    : environment;
        } catch (ReflectiveOperationException anotherGradle) {
            return environment;
        }
    }

    private static ProcessingEnvironment behindIntelliJ(ProcessingEnvironment environment) {
        try {
            Object inner = Class.forName(
                            "org.jetbrains.jps.javac.APIWrappers",
                            true,
                            environment.getClass().getClassLoader())
                    .getMethod("unwrap", Class.class, Object.class)
                    .invoke(null, ProcessingEnvironment.class, environment);
            return inner instanceof ProcessingEnvironment javacs ? javacs : environment;
        } catch (ReflectiveOperationException notIntelliJ) {
            return environment;
        }
    }
}
