package dev.fermata.processor;

import com.sun.source.tree.ImportTree;
import com.sun.source.tree.Tree;
import dev.fermata.processor.javac.Compiler;
import dev.fermata.processor.render.LongLines;
import dev.fermata.processor.source.SourceFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.annotation.processing.Messager;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.TypeElement;
import javax.tools.Diagnostic;
import javax.tools.StandardLocation;
import org.jspecify.annotations.Nullable;

/** Writes each rewritten file for people to read. It is the text that was compiled, and builds without Fermata's processor. */
final class ReadableSources {
    static final String OPTION = "fermata.sources";

    private static final String HEADER =
            "// Rewritten by Fermata. This is the code that runs; edit the original instead.\n";

    /** Not under generated-sources, where Maven and IntelliJ would compile each class a second time. */
    private static final Map<String, String> MAVEN_FOLDERS =
            Map.of("classes", "generated-async-sources", "test-classes", "generated-async-test-sources");

    private final Compiler compiler;
    private final Messager messager;
    private final @Nullable Path folder;

    /** The class files that go with the folder, if that is Maven's. One that the user chose may serve several builds. */
    private final @Nullable Path classes;

    private final Set<Path> written = new HashSet<>();

    /** New text for a stretch of the file. */
    record Edit(int from, int to, String text) {}

    ReadableSources(ProcessingEnvironment environment, Compiler compiler) {
        this.compiler = compiler;
        messager = environment.getMessager();
        String chosen = environment.getOptions().get(OPTION);
        classes = chosen == null ? mavenClasses(environment) : null;
        if (classes != null) {
            folder = classes.resolveSibling(
                    MAVEN_FOLDERS.get(classes.getFileName().toString()));
        } else {
            folder = chosen == null ? null : Path.of(chosen);
        }
    }

    private static @Nullable Path mavenClasses(ProcessingEnvironment environment) {
        try {
            URI probe = environment
                    .getFiler()
                    .getResource(StandardLocation.CLASS_OUTPUT, "", "fermata")
                    .toUri();
            Path classes = "file".equals(probe.getScheme()) ? Path.of(probe).getParent() : null;
            return classes != null && MAVEN_FOLDERS.containsKey(String.valueOf(classes.getFileName())) ? classes : null;
        } catch (IOException | IllegalArgumentException | IllegalStateException noSingleFolder) {
            return null;
        }
    }

    /** Removes what earlier builds wrote for files that are gone. Maven has removed their classes by now. */
    void removeOrphans() {
        if (folder == null || classes == null || !Files.isDirectory(folder)) {
            return;
        }
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path path : paths.filter(Files::isRegularFile).toList()) {
                String classFile = folder.relativize(path).toString().replaceFirst("\\.java$", ".class");
                if (!written.contains(path) && !Files.exists(classes.resolve(classFile)) && isOurs(path)) {
                    Files.delete(path);
                }
            }
        } catch (IOException | UncheckedIOException e) {
            messager.printMessage(Diagnostic.Kind.ERROR, "Fermata can't write " + folder + ": " + e);
        }
    }

    /** Writes the file with its edits or, if it has none, removes what an earlier build wrote. */
    void write(SourceFile file, List<Edit> edits, Collection<TypeElement> imports) {
        if (folder == null) {
            return;
        }
        String packageName = Objects.toString(file.unit().getPackageName(), "");
        Path path = folder.resolve(packageName.replace('.', '/')).resolve(file.name());
        try {
            boolean isForeign = Files.exists(path) && !isOurs(path);
            if (edits.isEmpty()) {
                if (!isForeign) {
                    Files.deleteIfExists(path);
                }
            } else if (isForeign) {
                compiler.error(
                        file.unit(),
                        0,
                        "Fermata won't overwrite " + path + ", which it didn't write. Give -A" + OPTION
                                + " a folder of its own.");
            } else {
                written.add(path);
                Files.createDirectories(path.getParent());
                Files.write(path, text(file, edits, imports).getBytes(compiler.encoding()));
            }
        } catch (IOException e) {
            compiler.error(file.unit(), 0, "Fermata can't write " + path + ": " + e);
        }
    }

    private boolean isOurs(Path path) throws IOException {
        return new String(Files.readAllBytes(path), compiler.encoding()).startsWith(HEADER);
    }

    private static String text(SourceFile file, List<Edit> edits, Collection<TypeElement> imports) {
        List<Edit> all = new ArrayList<>();
        imports.stream()
                .filter(type -> edits.stream().anyMatch(edit -> mentions(edit.text, type)))
                .map(type -> type.getQualifiedName().toString())
                .sorted()
                .forEach(name -> all.add(importing(file, name, all.isEmpty())));
        all.addAll(edits);
        all.sort(Comparator.comparingInt(Edit::from));
        StringBuilder out = new StringBuilder(HEADER);
        int at = 0;
        for (Edit edit : all) {
            out.append(file.text(), at, edit.from).append(edit.text);
            at = edit.to;
        }
        out.append(file.text(), at, file.text().length());
        String text = UnusedImports.removed(file, out.toString().replaceAll("\r\n?", "\n"));
        return LongLines.wrapped(text, file.text());
    }

    /** A type may have been spelled for code that was optimised away. */
    private static boolean mentions(String code, TypeElement type) {
        String word = "(?<!\\p{javaJavaIdentifierPart})%s(?!\\p{javaJavaIdentifierPart})";
        return Pattern.compile(word.formatted(Pattern.quote(type.getSimpleName().toString())))
                .matcher(code)
                .find();
    }

    /** Puts the import where sorting would. */
    private static Edit importing(SourceFile file, String name, boolean isFirst) {
        String line = "import " + name + ";";
        Tree last = file.unit().getPackage();
        for (ImportTree other : file.unit().getImports()) {
            if (file.isWritten(other)) {
                if (!other.isStatic()
                        && other.getQualifiedIdentifier().toString().compareTo(name) > 0) {
                    return new Edit(file.start(other), file.start(other), line + "\n");
                }
                last = other;
            }
        }
        if (last == null) {
            return new Edit(0, 0, line + "\n");
        }
        boolean startsGroup = isFirst && !(last instanceof ImportTree previous && !previous.isStatic());
        return new Edit(file.end(last), file.end(last), (startsGroup ? "\n\n" : "\n") + line);
    }
}
