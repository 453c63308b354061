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

/**
 * Claims {@code @Async}, so that {@code -Xlint:processing} doesn't warn of it. {@link AsyncProcessor} can't, as it
 * would claim everyone else's annotations too. The service file lists that one first, by its name.
 */
@AutoService(Processor.class)
@SupportedAnnotationTypes(Api.ASYNC)
public final class ClaimingProcessor extends AbstractProcessor {
    /** For javac's service loader. */
    public ClaimingProcessor() {}

    @Override
    public SourceVersion getSupportedSourceVersion() {
        return SourceVersion.latestSupported();
    }

    @Override
    @SuppressWarnings("DoNotClaimAnnotations") // That is all it is for.
    public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
        return true;
    }
}
