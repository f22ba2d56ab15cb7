package dev.sidechat.soak;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * What a JVM holds, on Linux.
 *
 * @param heapBytes of live objects
 * @param threads without Vert.x's workers, a pool of fixed size that fills as it is needed
 * @param handles open files and sockets, without jars, which are opened as they are needed
 */
record Vitals(long heapBytes, long threads, long handles) {
  static Vitals of(Process jvm) throws IOException, InterruptedException {
    String[] histogram = jcmd(jvm, "GC.class_histogram").strip().split("\\s+");
    long threads =
        jcmd(jvm, "Thread.print")
            .lines()
            .filter(
                line ->
                    line.matches("\".*\" #\\d+ .*")
                        && !line.matches("\"(vert.x-worker|C\\d Compiler).*"))
            .count();
    return new Vitals(
        Long.parseLong(histogram[histogram.length - 1]), threads, handles(jvm).size());
  }

  /** The start's rehearsal has an event loop, and sockets, of its own until it is closed. */
  static boolean isRehearsing(Process jvm) throws IOException, InterruptedException {
    return jcmd(jvm, "Thread.print")
            .lines()
            .filter(line -> line.startsWith("\"vert.x-eventloop"))
            .count()
        > 1;
  }

  static long sockets(Process jvm) throws IOException {
    return handles(jvm).stream().filter(target -> target.startsWith("socket:")).count();
  }

  private static List<String> handles(Process jvm) throws IOException {
    try (Stream<Path> links = Files.list(Path.of("/proc", Long.toString(jvm.pid()), "fd"))) {
      return links.flatMap(Vitals::target).filter(target -> !target.endsWith(".jar")).toList();
    }
  }

  private static Stream<String> target(Path link) {
    try {
      return Stream.of(Files.readSymbolicLink(link).toString());
    } catch (IOException closedMeanwhile) {
      return Stream.empty();
    }
  }

  private static String jcmd(Process jvm, String command) throws IOException, InterruptedException {
    Path program = Path.of(System.getProperty("java.home"), "bin", "jcmd");
    Process jcmd =
        new ProcessBuilder(program.toString(), Long.toString(jvm.pid()), command)
            .redirectErrorStream(true)
            .start();
    String output = new String(jcmd.getInputStream().readAllBytes(), UTF_8);
    assertThat(jcmd.waitFor()).as(output).isZero();
    return output;
  }

  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        "%.1f MiB of heap, %d threads, %d handles",
        heapBytes / 1048576.0,
        threads,
        handles);
  }
}
