package dev.fermata.processor.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import dev.fermata.Asyncio;
import dev.fermata.annotations.Async;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.tools.Diagnostic;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/** Compiles many programs in one javac task, in memory. One that fails doesn't stop the others. */
final class BatchCompiler implements AutoCloseable {
    private static final JavaCompiler JAVAC = ToolProvider.getSystemJavaCompiler();
    private static final List<String> OPTIONS =
            List.of("-g", "-Xlint:all,-processing", "-Xmaxwarns", "100000", "-Xmaxerrs", "100000");

    private final StandardJavaFileManager files = JAVAC.getStandardFileManager(null, Locale.ROOT, UTF_8);

    /** A source file, and what became of it. */
    static final class Unit extends SimpleJavaFileObject {
        final List<String> errors = new ArrayList<>();
        final List<String> warnings = new ArrayList<>();

        private final String className;
        private final String text;
        private final ClassLoader loader;
        private boolean generated;

        private Unit(String className, String text, ClassLoader loader) {
            super(URI.create("memory:///" + className.replace('.', '/') + ".java"), Kind.SOURCE);
            this.className = className;
            this.text = text;
            this.loader = loader;
        }

        Class<?> load() throws ClassNotFoundException {
            return Class.forName(className, true, loader);
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return text;
        }
    }

    BatchCompiler() throws IOException {
        files.setLocationFromPaths(
                StandardLocation.CLASS_PATH, List.of(home(Asyncio.class), home(Async.class), home(Script.class)));
        files.setLocationFromPaths(StandardLocation.SOURCE_PATH, List.of());
    }

    /** The folder or jar that a class came from. */
    static Path home(Class<?> type) {
        try {
            return Path.of(
                    type.getProtectionDomain().getCodeSource().getLocation().toURI());
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }

    List<Unit> compile(Side side, List<String> programs) {
        Classes classes = new Classes();
        Unit base = new Unit("base.Base", side.file("base", Side.BASE), classes);
        List<Unit> units = new ArrayList<>();
        for (String program : programs) {
            String packageName = "p" + units.size();
            units.add(new Unit(packageName + ".Probe", side.file(packageName, program), classes));
        }
        // javac generates nothing after an error, so what it didn't get to goes round again.
        List<Unit> pending = new ArrayList<>(units);
        while (!pending.isEmpty()) {
            attempt(side, base, pending, classes);
            if (!base.errors.isEmpty() || !pending.removeIf(unit -> unit.generated || !unit.errors.isEmpty())) {
                throw new IllegalStateException("javac failed, and not for any one program: " + base.errors);
            }
        }
        return units;
    }

    private void attempt(Side side, Unit base, List<Unit> pending, Classes classes) {
        Map<URI, Unit> units = new LinkedHashMap<>(Map.of(base.toUri(), base));
        pending.forEach(unit -> units.put(unit.toUri(), unit));
        units.values().forEach(unit -> unit.warnings.clear());
        StringWriter crash = new StringWriter();
        JavacTask task = (JavacTask) JAVAC.getTask(
                crash, new Output(classes), found -> note(found, units, base), OPTIONS, null, units.values());
        task.setProcessors(side.processors().get());
        Unit[] current = {base};
        task.addTaskListener(new TaskListener() {
            @Override
            public void started(TaskEvent event) {
                if (event.getSourceFile() != null) {
                    current[0] = units.getOrDefault(event.getSourceFile().toUri(), current[0]);
                    current[0].generated |= event.getKind() == TaskEvent.Kind.GENERATE;
                }
            }
        });
        try {
            if (!task.call() && crash.toString().contains("\tat ")) {
                current[0].errors.add("javac crashed: " + crash);
            }
        } catch (RuntimeException e) {
            current[0].errors.add("javac crashed: " + Throwables.getStackTraceAsString(Throwables.getRootCause(e)));
        }
    }

    private static void note(Diagnostic<? extends JavaFileObject> found, Map<URI, Unit> units, Unit base) {
        Unit unit = found.getSource() == null
                ? base
                : units.getOrDefault(found.getSource().toUri(), base);
        if (found.getKind() == Diagnostic.Kind.ERROR) {
            unit.errors.add(found.getMessage(Locale.ROOT) + " (line " + found.getLineNumber() + ")");
        } else if (found.getKind() != Diagnostic.Kind.NOTE) {
            unit.warnings.add(found.getCode() + " (line " + found.getLineNumber() + ")");
        }
    }

    @Override
    public void close() throws IOException {
        files.close();
    }

    private static final class Classes extends ClassLoader {
        private final Map<String, ByteArrayOutputStream> written = new HashMap<>();

        Classes() {
            super(Script.class.getClassLoader());
            setDefaultAssertionStatus(true);
        }

        /** Looks here first, since a miss in the parent searches every jar. */
        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!written.containsKey(name) || findLoadedClass(name) != null) {
                return super.loadClass(name, resolve);
            }
            byte[] bytes = written.get(name).toByteArray();
            return defineClass(name, bytes, 0, bytes.length);
        }
    }

    private final class Output extends ForwardingJavaFileManager<StandardJavaFileManager> {
        private final Classes classes;

        Output(Classes classes) {
            super(files);
            this.classes = classes;
        }

        @Override
        public JavaFileObject getJavaFileForOutput(
                Location location, String name, JavaFileObject.Kind kind, FileObject sibling) {
            return new SimpleJavaFileObject(URI.create("memory:///" + name + kind.extension), kind) {
                @Override
                public OutputStream openOutputStream() {
                    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
                    classes.written.put(name, bytes);
                    return bytes;
                }
            };
        }
    }
}
