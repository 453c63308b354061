package dev.fermata.processor;

import com.google.auto.service.AutoService;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.Plugin;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import com.sun.source.util.Trees;
import dev.fermata.processor.javac.Compiler;
import javax.tools.Diagnostic;
import org.jspecify.annotations.Nullable;

/**
 * Starts Fermata if {@link AsyncProcessor} didn't: javac stops looking for processors once every annotation is claimed.
 * It waits for a round of annotation processing, so {@code -proc:none} still turns Fermata off.
 */
@AutoService(Plugin.class)
public final class AsyncPlugin implements Plugin {
    /** For javac's service loader. */
    public AsyncPlugin() {}

    @Override
    public String getName() {
        return "Fermata";
    }

    @Override
    public boolean autoStart() {
        return true;
    }

    @Override
    public void init(JavacTask task, String... arguments) {
        task.addTaskListener(new TaskListener() {
            @Override
            public void finished(TaskEvent event) {
                if (event.getKind() == TaskEvent.Kind.ANNOTATION_PROCESSING_ROUND) {
                    task.removeTaskListener(this);
                    start(task);
                }
            }
        });
    }

    private static void start(JavacTask task) {
        Failure failure = new Failure(task);
        task.addTaskListener(failure);
        Unsupported unsupported = new Unsupported(failure::report);
        unsupported.guard(() -> AnalysisListener.install(Compiler.environmentOf(task), unsupported, true));
    }

    /** A plugin can only put an error on a file. */
    private static final class Failure implements TaskListener {
        private final JavacTask task;
        private @Nullable CompilationUnitTree analysed;
        private @Nullable String waiting;

        Failure(JavacTask task) {
            this.task = task;
        }

        /** During analysis it can't wait, since javac must not go on with a class that is half rewritten. */
        void report(String message) {
            if (analysed == null) {
                waiting = message;
            } else {
                print(message, analysed);
            }
        }

        @Override
        public void started(TaskEvent event) {
            if (event.getKind() == TaskEvent.Kind.ANALYZE) {
                analysed = event.getCompilationUnit();
            } else if (event.getKind() == TaskEvent.Kind.GENERATE && waiting != null) {
                // javac gets that far only without errors, so this never repeats what the processor has reported.
                print(waiting, event.getCompilationUnit());
                waiting = null;
            }
        }

        private void print(String message, CompilationUnitTree unit) {
            Trees.instance(task).printMessage(Diagnostic.Kind.ERROR, message, unit, unit);
        }
    }
}
