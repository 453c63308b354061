package dev.fermata.processor;

import com.google.auto.service.AutoService;
import com.sun.source.util.JavacTask;
import com.sun.source.util.Trees;
import dev.fermata.processor.javac.Compiler;
import dev.fermata.processor.source.SourceFile;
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
        try {
            Compiler compiler = Compiler.of(environment);
            SourceFile.Tools tools = new SourceFile.Tools(
                    Trees.instance(environment), environment.getTypeUtils(), environment.getElementUtils(), compiler);
            ReadableSources readable = new ReadableSources(environment, compiler);
            JavacTask.instance(environment).addTaskListener(new AnalysisListener(compiler, tools, readable));
        } catch (ReflectiveOperationException e) {
            environment
                    .getMessager()
                    .printMessage(
                            Diagnostic.Kind.ERROR,
                            "This JDK doesn't let Fermata reach javac's internals (" + e + ")."
                                    + " Add the javac option -XDaccessInternalAPI.");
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
