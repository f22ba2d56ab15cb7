package dev.sidechat.acp;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class PumpTest {
  @Test
  void copiesAnyBytesHoweverTheyAreSplit() {
    Random random = new Random(11);
    for (int round = 0; round < 100; round++) {
      byte[] bytes = new byte[random.nextInt(3000)];
      random.nextBytes(bytes);
      InputStream dribble =
          new ByteArrayInputStream(bytes) {
            @Override
            public synchronized int read(byte[] into, int offset, int length) {
              return super.read(into, offset, 1 + random.nextInt(400));
            }
          };
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      new Pump(dribble, new Outlet(out), line -> line).run();
      assertThat(out.toByteArray()).isEqualTo(bytes);
    }
  }

  @Test
  void passesAnOverlongLineUnseenAndFiltersTheNext() {
    byte[] bytes = new byte[Pump.MAX_LINE_BYTES + 200_000];
    bytes[bytes.length - 3] = '\n';
    List<Integer> filtered = new ArrayList<>();
    ByteArrayOutputStream out = new ByteArrayOutputStream(bytes.length);
    UnaryOperator<byte[]> filter =
        line -> {
          filtered.add(line.length);
          return line;
        };
    new Pump(new ByteArrayInputStream(bytes), new Outlet(out), filter).run();

    assertThat(out.size()).isEqualTo(bytes.length);
    assertThat(filtered).containsExactly(2);
  }
}
