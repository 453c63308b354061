package dev.fermata.processor;

import com.google.auto.service.AutoService;
import dev.fermata.processor.source.Api;
import java.util.Set;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.Processor;
import javax.annotation.processing.RoundEnvironment;
import javax.annotation.processing.SupportedAnnotationTypes;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.TypeElement;
import org.jspecify.annotations.Nullable;

/**
 * Claims Fermata's annotations, so that {@code -Xlint:processing} doesn't warn of them, and indexes the return adapters.
 * {@link AsyncProcessor} can't claim, as it would take everyone else's annotations too. The service file lists that one
 * first, by its name.
 */
@AutoService(Processor.class)
@SupportedAnnotationTypes({Api.ASYNC, Api.AWAIT_ADAPTER, Api.RETURN_ADAPTER, Api.VOID_ADAPTER})
public final class ClaimingProcessor extends AbstractProcessor {
    private @Nullable AdapterIndex index;

    /** For javac's service loader. */
    public ClaimingProcessor() {}

    @Override
    public SourceVersion getSupportedSourceVersion() {
        return SourceVersion.latestSupported();
    }

    @Override
    @SuppressWarnings("DoNotClaimAnnotations") // That is what it is for.
    public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
        if (index == null) {
            index = new AdapterIndex(processingEnv);
        }
        index.process(annotations, round);
        return true;
    }
}
