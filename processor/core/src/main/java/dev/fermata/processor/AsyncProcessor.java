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
import javax.tools.Diagnostic;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites async code into state machines. It asks for every file, since an {@code async} block has no annotation, and
 * does its work only after javac has analysed a class.
 */
@AutoService(Processor.class)
@SupportedAnnotationTypes("*")
@SupportedOptions(ReadableSources.OPTION)
public final class AsyncProcessor extends AbstractProcessor {
    private @Nullable OtherCompiler otherCompiler;

    /** For javac's service loader. */
    public AsyncProcessor() {}

    @Override
    public synchronized void init(ProcessingEnvironment environment) {
        super.init(environment);
        ProcessingEnvironment own = Wrappers.unwrap(environment);
        if (own.getClass().getName().startsWith("com.sun.tools.javac.")) {
            Unsupported unsupported =
                    new Unsupported(message -> environment.getMessager().printMessage(Diagnostic.Kind.ERROR, message));
            unsupported.guard(() -> AnalysisListener.install(own, unsupported, false));
        } else {
            otherCompiler = new OtherCompiler(own);
        }
    }

    @Override
    public SourceVersion getSupportedSourceVersion() {
        return SourceVersion.latestSupported();
    }

    @Override
    public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
        if (otherCompiler != null) {
            otherCompiler.refuse(annotations, round);
        }
        return false;
    }
}
