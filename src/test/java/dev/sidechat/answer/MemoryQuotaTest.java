package dev.sidechat.answer;

import java.util.List;

class MemoryQuotaTest extends QuotaContract {
  @Override
  protected List<Quota> quotas(Quota.Limits limits) {
    return List.of(new MemoryQuota(limits, clock));
  }
}
