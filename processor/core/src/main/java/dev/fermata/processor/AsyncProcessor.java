package dev.fermata.processor;

import com.google.auto.service.AutoService;
import java.util.Set;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.ProcessingEnvironment;
import javax.annotation.processing.Processor;
import javax.annotation.processing.RoundEnvironment;
import javax.annotation.processing.SupportedAnnotationTypes;
import javax.annotation.processing.SupportedOptions;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.TypeElement;

/**
 * Rewrites async code into state machines. It asks for every file, since an {@code async} block has no annotation, and
 * does its work only after javac has analysed a class.
 */
@AutoService(Processor.class)
@SupportedAnnotationTypes("*")
@SupportedOptions(ReadableSources.OPTION)
public final class AsyncProcessor extends AbstractProcessor {
    /** For javac's service loader. */
    public AsyncProcessor() {}

    @Override
    public synchronized void init(ProcessingEnvironment environment) {
        super.init(environment);
        Unsupported unsupported = new Unsupported(environment.getMessager());
        ProcessingEnvironment own = unwrapped(environment);
        if (!own.getClass().getName().startsWith("com.sun.tools.javac.")) {
            unsupported.notJavac(own);
            return;
        }
        try {
            AnalysisListener.install(own, unsupported);
        } catch (ReflectiveOperationException e) {
            unsupported.closedJavac(e);
        } catch (LinkageError e) {
            unsupported.changedJavac(e);
        }
    }

    /** IntelliJ's builder hands out a proxy, which javac's own API rejects, and offers this way to get behind it. */
    private static ProcessingEnvironment unwrapped(ProcessingEnvironment environment) {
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

    @Override
    public SourceVersion getSupportedSourceVersion() {
        return SourceVersion.latestSupported();
    }

    @Override
    public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
        return false;
    }
}
